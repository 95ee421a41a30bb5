#include "morphology/pairing.hpp"

#include <algorithm>

namespace lbpkit {
namespace {

constexpr size_t kTermsPerStep = 3;  // what one more step costs

struct Offset {
  int y, x;

  bool operator<(const Offset& other) const { return y != other.y ? y < other.y : x < other.x; }
  bool operator==(const Offset& other) const { return y == other.y && x == other.x; }
};

class Pairing {
 public:
  explicit Pairing(const Footprint& footprint)
      : rows_(footprint.rows),
        columns_(footprint.columns),
        allowed_(footprint.members, footprint.members + rows_ * columns_),
        covered_(allowed_.size()) {
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < columns_; ++x) {
        if (allows(y, x)) needed_.push_back({y, x});
      }
    }
  }

  const std::vector<Offset>& needed() const { return needed_; }

  size_t terms_after(Offset shift) {
    size_t terms = 0;
    cover(shift, [&](Offset) { ++terms; }, [&](Offset) { ++terms; });
    return terms;
  }

  // Moves on to the plane of pairs, and returns the offsets that it leaves behind.
  std::vector<Offset> apply(Offset shift) {
    std::vector<Offset> pairs, singles;
    cover(
        shift, [&](Offset pair) { pairs.push_back(pair); },
        [&](Offset single) { singles.push_back(single); });
    std::sort(pairs.begin(), pairs.end());
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    needed_ = std::move(pairs);
    narrow(shift);
    return singles;
  }

  // The same for the plane of squares, each read at its top left corner.
  std::vector<Offset> apply_square(int side) {
    for (int step = 1; step < side; ++step) narrow({1, 0}), narrow({0, 1});
    ++round_;
    const auto visit = [&](Offset corner, auto each) {
      for (int i = 0; i < side * side; ++i)
        each(covered_[(corner.y + i / side) * columns_ + corner.x + i % side]);
    };
    std::vector<Offset> squares, singles;
    for (const Offset at : needed_) {
      if (covered_[at.y * columns_ + at.x] == round_) continue;
      Offset best{};
      int most = 0;
      for (int i = 0; i < side * side && most < side * side; ++i) {
        const Offset corner{at.y - i / side, at.x - i % side};
        int fresh = 0;
        if (allows(corner.y, corner.x))
          visit(corner, [&](uint16_t mark) { fresh += mark != round_; });
        if (fresh > most) best = corner, most = fresh;
      }
      if (most > 0) visit(best, [&](uint16_t& mark) { mark = round_; });
      most > 0 ? squares.push_back(best) : singles.push_back(at);
    }
    std::sort(squares.begin(), squares.end());
    needed_ = std::move(squares);
    return singles;
  }

 private:
  void narrow(Offset shift) {
    for (int y = 0; y < rows_; ++y) {
      for (int x = 0; x < columns_; ++x)
        allowed_[y * columns_ + x] &= allows(y + shift.y, x + shift.x);
    }
  }

  bool allows(int y, int x) const {
    return y >= 0 && y < rows_ && x >= 0 && x < columns_ && allowed_[y * columns_ + x];
  }

  // Shifts point forwards in reading order, so one pass finds the fewest pairs.
  template <class OnPair, class OnSingle>
  void cover(Offset shift, OnPair on_pair, OnSingle on_single) {
    ++round_;
    for (const Offset at : needed_) {
      if (covered_[at.y * columns_ + at.x] == round_) continue;
      if (allows(at.y + shift.y, at.x + shift.x)) {
        covered_[(at.y + shift.y) * columns_ + at.x + shift.x] = round_;
        on_pair(at);
      } else if (allows(at.y - shift.y, at.x - shift.x)) {
        on_pair(Offset{at.y - shift.y, at.x - shift.x});
      } else {
        on_single(at);
      }
    }
  }

  int rows_, columns_;
  std::vector<uint8_t> allowed_;  // where the current plane may be read
  std::vector<Offset> needed_;    // where it must be, in reading order
  std::vector<uint16_t> covered_;
  uint16_t round_ = 0;
};

}  // namespace

std::vector<Step> steps_by_pairing(const Footprint& footprint, int spread) {
  Pairing pairing(footprint);
  std::vector<Step> steps;
  Step last;
  const auto add_terms = [&](const std::vector<Offset>& offsets) {
    const int centre = steps.empty() ? 0 : spread;
    for (const Offset at : offsets) {
      last.terms.push_back({int(steps.size()), at.y + centre - footprint.origin_row,
                            at.x + centre - footprint.origin_column});
    }
  };

  if (spread > 0) {
    add_terms(pairing.apply_square(2 * spread + 1));
    steps.emplace_back(column_step(-spread, spread)).spread = spread;
  }
  for (int longest = 2 << spread;;
       longest = std::min(2 * longest, std::max(footprint.rows, footprint.columns))) {
    Offset best{};
    size_t fewest = pairing.needed().size();
    for (int length = 1; length <= longest; length *= 2) {
      for (const Offset way : {Offset{1, 0}, Offset{0, 1}, Offset{1, 1}, Offset{1, -1}}) {
        const Offset shift{way.y * length, way.x * length};
        const size_t terms = pairing.terms_after(shift);
        if (terms < fewest) best = shift, fewest = terms;
      }
    }
    if (fewest + kTermsPerStep >= pairing.needed().size()) break;

    const std::vector<Offset> singles = pairing.apply(best);
    add_terms(singles);
    // A plane that nothing else reads need not be stored: two rounds make one step of four terms.
    if (steps.empty() || !singles.empty() || steps.back().terms.size() > 2) {
      const int plane = int(steps.size());
      steps.push_back({{{plane, 0, 0}}});
    }
    std::vector<Term>& terms = steps.back().terms;
    for (size_t i = 0, count = terms.size(); i < count; ++i) {
      terms.push_back({terms[i].plane, terms[i].dy + best.y, terms[i].dx + best.x});
    }
  }
  add_terms(pairing.needed());
  steps.push_back(last);
  return steps;
}

}  // namespace lbpkit
