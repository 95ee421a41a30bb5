#include "morphology/stream.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "core/workspace.hpp"
#include "morphology/row_ring.hpp"
#include "simd/table.hpp"

namespace lbpkit {
namespace {

constexpr ptrdiff_t kVector = kAlignment;    // at least the bytes of any vector
constexpr ptrdiff_t kBlockBytes = 32 << 10;  // of all planes together, so that a block stays in L1
constexpr ptrdiff_t kMaxBlockRows = 32;

ptrdiff_t floor_modulo(ptrdiff_t value, ptrdiff_t divisor) {
  return (value % divisor + divisor) % divisor;
}

double type_limit(PixelType type, bool highest) {
  // clang-format off
  switch (type) {
    case PixelType::boolean: return highest;
    case PixelType::u8: return highest ? UINT8_MAX : 0;
    case PixelType::u16: return highest ? UINT16_MAX : 0;
    case PixelType::i16: return highest ? INT16_MAX : INT16_MIN;
    case PixelType::i32: return highest ? INT32_MAX : INT32_MIN;
    default: return highest ? INFINITY : -INFINITY;
  }
  // clang-format on
}

// Long programs gain more from fewer calls than from staying in L1.
ptrdiff_t block_rows(const Program& program, ptrdiff_t row_bytes) {
  const ptrdiff_t planes = program.nodes.size();
  const ptrdiff_t least = (planes > 3 ? 4 : 2) * kRowsAtOnce;
  return std::clamp(kBlockBytes / (row_bytes * planes) / least * least, least, kMaxBlockRows);
}

class Stream {
 public:
  Stream(const MorphologyJob& job, size_t image, const Rect& piece, const SavedRows* saved)
      : job_(job),
        nodes_(job.program.nodes),
        kernels_(kernels()),
        image_(image),
        piece_(piece),
        saved_(saved),
        pixel_bytes_(job.channels * job.work_bytes),
        image_begin_(-piece.left * pixel_bytes_),
        image_end_((job.images.first.columns - piece.left) * pixel_bytes_),
        bare_(reads_bare()),
        block_(bare_ ? kMaxBlockRows : block_rows(job.program, piece.columns * pixel_bytes_)),
        memory_(lay_out(nullptr)) {
    lay_out(memory_.data());
  }

  void run() {
    ptrdiff_t start = piece_.top;
    for (const Node& node : nodes_) start = std::min(start, piece_.top + node.top - node.bottom);
    start = piece_.top - round_up(piece_.top - start, block_);
    for (size_t index = 0; index < nodes_.size(); ++index) prepare(index, start);
    for (ptrdiff_t y = start; y < piece_.bottom(); y += block_) {
      checkpoint();
      for (size_t index = 0; index < nodes_.size(); ++index) {
        const ptrdiff_t next = y + nodes_[index].bottom;
        const ptrdiff_t first = std::max(next, rings_[index].first_row),
                        end = std::min(next + block_, rings_[index].end_row);
        if (first < end) produce(index, first, end);
      }
      for (size_t index = 0; index < nodes_.size(); ++index) rings_[index].advance(block_);
    }
  }

 private:
  bool reads_bare() const {
    const PixelRows& pixels = job_.images.first;
    return job_.program.can_read_bare && pixels.data != job_.out.first.data &&
           pixels.type != PixelType::boolean && piece_.columns == pixels.columns &&
           job_.values(job_.images, pixels).plain_bytes >= kLeastBareVectors * kVector &&
           job_.is_aligned(job_.images.crop(image_, piece_));
  }

  // Places everything in one block, or only measures it if `memory` is null. Returns its size.
  size_t lay_out(uint8_t* memory) {
    size_t used = 0;
    const auto take = [&](size_t bytes) {
      uint8_t* taken = memory ? memory + used : nullptr;
      used += round_up(bytes, kAlignment);
      return taken;
    };
    const size_t terms = job_.program.most_terms;
    rings_ = reinterpret_cast<RowRing*>(take(nodes_.size() * sizeof(RowRing)));
    operands_ = reinterpret_cast<Operand*>(take(terms * sizeof(Operand)));
    pointers_ = reinterpret_cast<const uint8_t**>(take(terms * (sizeof(void*) + sizeof(double))));
    for (size_t index = 0; index < nodes_.size(); ++index) {
      const Node& node = nodes_[index];
      RowRing ring{};
      ring.size = node.history + block_;
      ring.first_row = piece_.top + node.top;
      ring.end_row = piece_.bottom() + node.bottom;
      ring.begin = node.left * pixel_bytes_ - floor_modulo(node.left * pixel_bytes_, kVector);
      ring.end =
          ring.begin + round_up((piece_.columns + node.right) * pixel_bytes_ - ring.begin, kVector);
      ring.computed_begin = ring.begin, ring.computed_end = ring.end;
      // Whole vectors reach into the rows either side, for values that are never used. An odd pitch
      // spreads a column over the sets of the cache.
      ring.pitch = (ring.end - ring.begin + kVector) | kVector;
      ring.table = reinterpret_cast<uint8_t**>(take(2 * ring.size * sizeof(void*)));
      uint8_t* rows = take((ring.size + 1) * ring.pitch + 2 * kVector);
      if (!memory) continue;
      ring.storage = rows + kVector - ring.begin;
      for (ptrdiff_t slot = 0; slot < ring.size; ++slot) ring.point(slot, ring.stored(slot));
      rings_[index] = ring;
    }
    return used;
  }

  void prepare(size_t index, ptrdiff_t start) {
    const Node& node = nodes_[index];
    RowRing& ring = rings_[index];
    const ptrdiff_t rows_ahead = node.step.kind == StepKind::block_tails ? node.step.block - 1 : 0;
    ring.base_row = start + node.bottom - node.history + rows_ahead;
    if (node.beside == Node::Outside::computed) return;
    uint8_t* const outside = ring.outside();
    if (node.outside != Node::Outside::computed) fill(node, {&outside, 1, ring.begin, ring.end});
    if ((index == 0 && bare_) || index + 1 == nodes_.size()) return;
    fill(node, {ring.table, ring.size, ring.begin, std::min(image_begin_, ring.end)});
    fill(node, {ring.table, ring.size, std::max(image_end_, ring.begin), ring.end});
    ring.computed_begin = std::max(ring.begin, image_begin_);
    ring.computed_end = std::min(ring.end, round_up(image_end_, kVector));
  }

  // With heights, the ignored value leaves room to add one without overflow.
  double ignored(bool highest) const {
    return type_limit(job_.work, highest) * (job_.program.with_heights ? 0.75 : 1);
  }

  void fill(const Node& node, const Span& span) const {
    if (span.row_count <= 0 || span.begin >= span.end) return;
    kernels_.fill_rows(span, job_.work, ignored(node.beside == Node::Outside::highest));
  }

  void produce(size_t index, ptrdiff_t first, ptrdiff_t end) {
    const Node& node = nodes_[index];
    const RowRing& ring = rings_[index];
    if (node.step.kind != StepKind::terms) return produce_blocks(index, first, end);
    if (index + 1 == nodes_.size()) return produce_output(first, end);
    if (node.outside == Node::Outside::computed) {
      return combine(node, first, ring.computed(first, end), Finish::none);
    }

    const ptrdiff_t top = std::clamp<ptrdiff_t>(0, first, end),
                    bottom = std::clamp(job_.images.first.rows, first, end);
    for (ptrdiff_t y = first; y < top; ++y) ring.point(ring.slot(y), ring.outside());
    for (ptrdiff_t y = bottom; y < end; ++y) ring.point(ring.slot(y), ring.outside());
    if (index == 0 && bare_) {
      const PixelRows pixels = job_.images.crop(image_, {});
      for (ptrdiff_t y = top; y < bottom; ++y)
        ring.point(ring.slot(y), const_cast<uint8_t*>(pixels.data) + y * pixels.row_stride);
      return;
    }
    // These take over the slots of rows above the image.
    for (ptrdiff_t y = top; y < std::min(bottom, ring.size); ++y)
      ring.point(ring.slot(y), ring.stored(ring.slot(y)));
    const Span inside = ring.computed(top, bottom);
    if (top == bottom || inside.begin >= std::min(inside.end, image_end_)) return;
    if (index == 0) return read_image(top, bottom);
    combine(node, top, inside, Finish::none);
    fill(node, {inside.rows, inside.row_count, image_end_, inside.end});
  }

  void read_image(ptrdiff_t first, ptrdiff_t end) const {
    const Node& node = nodes_[0];
    const Rect wanted =
        Rect{first, piece_.left + node.left, end - first, piece_.columns + node.right - node.left}
            .within(job_.images.bounds());
    const auto read = [&](ptrdiff_t top, ptrdiff_t bottom, const uint8_t* saved) {
      if (top >= bottom) return;
      PixelRows pixels = job_.images.crop(image_, {top, wanted.left, bottom - top, wanted.columns});
      if (saved) pixels.data = saved, pixels.row_stride = pixels.columns * pixels.column_stride;
      if (!kernels_.read_values(job_.values(job_.images, pixels), job_.work, rings_[0].from(top),
                                (wanted.left - piece_.left) * pixel_bytes_)) {
        throw FoundNaN();
      }
    };
    if (!saved_) return read(first, end, nullptr);
    const ptrdiff_t row_bytes = wanted.columns * job_.images.first.column_stride;
    const ptrdiff_t top = std::clamp(piece_.top, first, end),
                    bottom = std::clamp(piece_.bottom(), first, end);
    if (first < top)
      read(first, top,
           saved_->above.data() + saved_->above.size() - (piece_.top - first) * row_bytes);
    read(top, bottom, nullptr);
    if (bottom < end)
      read(bottom, end, saved_->below.data() + (bottom - piece_.bottom()) * row_bytes);
  }

  // Straight into the caller's array where its rows allow, and otherwise by way of the last ring.
  void produce_output(ptrdiff_t first, ptrdiff_t end) {
    const RowRing& ring = rings_[nodes_.size() - 1];
    const PixelRows out = job_.out.crop(image_, {first, piece_.left, end - first, piece_.columns});
    const ValueRows values = job_.values(job_.out, out);
    if (values.plain_bytes < kVector || !job_.is_aligned(out)) {
      // The finish reads ring 0, and the caller's rows have no room beyond their end.
      const ptrdiff_t end_byte = bare_ ? image_end_ : ring.end;
      combine(nodes_.back(), first, {ring.from(first), out.rows, 0, end_byte}, job_.program.finish);
      return kernels_.write_values(values, job_.work, ring.from(first));
    }
    uint8_t* rows[kMaxBlockRows];
    for (ptrdiff_t y = 0; y < out.rows; ++y)
      rows[y] = const_cast<uint8_t*>(out.data) + y * out.row_stride;
    combine(nodes_.back(), first, {rows, out.rows, 0, values.plain_bytes}, job_.program.finish);
  }

  void produce_blocks(size_t index, ptrdiff_t first, ptrdiff_t end) {
    const Node& node = nodes_[index];
    const RowRing &ring = rings_[index], &input = rings_[node.step.terms[0].plane];
    const ptrdiff_t block = node.step.block;
    const bool tails = node.step.kind == StepKind::block_tails;
    // Each row takes in the input's row, and this plane's row `towards` it if that is not 0.
    const auto extend = [&](ptrdiff_t top, ptrdiff_t bottom, int towards) {
      if (top >= bottom) return;
      const Operand operands[] = {{input.from(top), 0, 0}, {ring.from(top + towards), 0, 0}};
      kernels_.extremes(ring.computed(top, bottom), job_.work,
                        {node.largest, operands, towards ? 2u : 1u, nullptr, false, 0, 1, false, 0,
                         0, Finish::none, nullptr, tails});
    };
    for (ptrdiff_t row = first; row < end;) {
      const ptrdiff_t next_block = row - floor_modulo(row, block) + block;
      const bool starts = next_block - row == block || row == ring.first_row;
      if (!tails) {
        extend(row, row + starts, 0);
        extend(row + starts, std::min(next_block, end), -1);
      } else if (starts) {
        extend(next_block - 1, next_block, 0);
        extend(row, next_block - 1, 1);
      }
      row = next_block;
    }
  }

  void combine(const Node& node, ptrdiff_t first, const Span& span, Finish finish) {
    Operand* operand = operands_;
    for (const Term& term : node.step.terms) {
      *operand++ = {rings_[term.plane].from(first + term.dy), term.dx * pixel_bytes_, term.height};
      if (node.step.is_column && node.step.terms.size() >= kRowsAtOnce) break;
    }
    Extremes pass{node.largest,
                  operands_,
                  node.step.terms.size(),
                  pointers_,
                  node.step.is_column,
                  node.step.spread,
                  int(job_.channels),
                  node.step.with_heights,
                  0,
                  0,
                  finish,
                  finish == Finish::none ? nullptr : rings_[0].from(first)};
    if (pass.with_heights) {
      pass.unreached = std::clamp(ignored(!node.largest) / 1.5, -0x1p62, 0x1p62);
      pass.empty = type_limit(job_.images.first.type, !node.largest);
      if (std::isinf(pass.empty)) pass.unreached = pass.empty;
    }
    if (!bare_ || &node != &nodes_[1]) return kernels_.extremes(span, job_.work, pass);
    bool found_nan = false;
    pass.originals = rings_[0].from(first), pass.found_nan = &found_nan;
    kernels_.extremes({span.rows, span.row_count, 0, image_end_}, job_.work, pass);
    if (found_nan) throw FoundNaN();
  }

  const MorphologyJob& job_;
  const std::vector<Node>& nodes_;
  const KernelTable& kernels_;
  size_t image_;
  Rect piece_;
  const SavedRows* saved_;
  ptrdiff_t pixel_bytes_, image_begin_, image_end_;
  bool bare_;        // ring 0 points at the caller's rows, in place of copies
  ptrdiff_t block_;  // rows made at a time
  RowRing* rings_;
  Operand* operands_;
  const uint8_t** pointers_;
  Workspace<Stream> memory_;
};

}  // namespace

void stream_piece(const MorphologyJob& job, size_t image, const Rect& piece,
                  const SavedRows* saved) {
  Stream(job, image, piece, saved).run();
}

}  // namespace lbpkit
