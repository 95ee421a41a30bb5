#include "morphology/plan.hpp"

#include <algorithm>
#include <map>

#include "kernels/morphology_arguments.hpp"
#include "morphology/pairing.hpp"

namespace lbpkit {
namespace {

constexpr int kLongestShortColumn = 32;  // beyond it, van Herk's method takes fewer loads

int last_plane(const Plan& plan) { return int(plan.steps.size()); }

// Grows a line along a row from `covered` offsets to `length`, and moves it by `shift`. Lengths
// on the way are powers of four, so that the long steps read whole, aligned vectors.
void add_line(Plan& plan, int covered, int length, int shift) {
  for (; covered < length; shift = 0) {
    int reach = 4;
    while (reach < 2 * covered) reach *= 4;
    if (length <= 5 * covered) reach = length;
    Step step;
    for (int offset = 0; offset < reach; offset += covered) {
      const int at = std::min(offset, reach - covered) + shift;
      step.terms.push_back({last_plane(plan), 0, at});
    }
    plan.steps.push_back(step);
    covered = reach;
  }
}

void add_column(Plan& plan) {
  const int rows = plan.bottom - plan.top + 1;
  if (rows <= kLongestShortColumn) return plan.steps.push_back(column_step(plan.top, plan.bottom));
  plan.steps.push_back({{{0, 0, 0}}, StepKind::block_heads, rows});
  plan.steps.push_back({{{0, 0, 0}}, StepKind::block_tails, rows});
  plan.steps.push_back({{{1, plan.bottom, 0}, {2, plan.top, 0}}});
}

// A line's first step: a few terms, which then spread. Returns the length that it covers.
int add_line_start(Plan& plan, int length, int most_spread) {
  const bool one_row = plan.top == plan.bottom;
  if (one_row) plan.steps.clear();
  Step step;
  step.spread = length <= 3 * kMaxSpreadTerms ? 1 : most_spread;
  const int width = 2 * step.spread + 1, reach = std::min(length, kMaxSpreadTerms * width);
  for (int offset = 0; offset < reach; offset += width) {
    const int at = plan.left + step.spread + std::min(offset, reach - width);
    step.terms.push_back({last_plane(plan), one_row ? plan.top : 0, at});
  }
  plan.steps.push_back(step);
  return reach;
}

void add_rectangle(Plan& plan, int most_spread) {
  const int columns = plan.right - plan.left + 1;
  const int spread = std::min((columns - 1) / 2, most_spread), width = 2 * spread + 1;
  add_column(plan);
  // A long column keeps the registers busy, so it spreads only where that saves a step.
  const bool is_short = plan.steps.back().terms.size() <= kMaxSpreadTerms;
  const bool column_spreads = columns == width ? is_short || most_spread == kMaxSpread
                                               : is_short && columns > kMaxSpreadTerms * width;
  if (spread > 0 && !column_spreads)
    return add_line(plan, add_line_start(plan, columns, spread), columns, 0);
  plan.steps.back().spread = spread;
  if (columns > width) return add_line(plan, width, columns, plan.left + spread);
  for (Term& term : plan.steps.back().terms) term.dx = plan.left + spread;
}

// A footprint may be built on a small square, which takes a single cheap step.
void add_pairing(Plan& plan, const Footprint& footprint) {
  plan.steps = steps_by_pairing(footprint, 0);
  for (int spread = 1; spread <= footprint.most_spread; ++spread) {
    std::vector<Step> steps = steps_by_pairing(footprint, spread);
    if (loads_of(steps) < loads_of(plan.steps)) plan.steps = std::move(steps);
  }
}

// Rows with the same heights, as a ball has on either side of its middle, are merged first.
void add_heights(Plan& plan, const Footprint& footprint) {
  std::map<std::vector<std::pair<int, double>>, std::vector<int>> rows_by_profile;
  for (int y = 0; y < footprint.rows; ++y) {
    std::vector<std::pair<int, double>> profile;
    for (int x = 0, at = y * footprint.columns; x < footprint.columns; ++x, ++at) {
      if (footprint.members[at])
        profile.emplace_back(x - footprint.origin_column, footprint.heights[at]);
    }
    rows_by_profile[profile].push_back(y - footprint.origin_row);
  }
  Step last;
  last.with_heights = true;
  for (const auto& [profile, rows] : rows_by_profile) {
    const bool merged = rows.size() > 1 && profile.size() > 3;
    if (merged) {
      plan.steps.emplace_back();
      for (const int dy : rows) plan.steps.back().terms.push_back({0, dy, 0});
    }
    for (const int dy : merged ? std::vector<int>{0} : rows) {
      for (const auto& [dx, height] : profile)
        last.terms.push_back({merged ? last_plane(plan) : 0, dy, dx, height});
    }
  }
  plan.steps.push_back(last);
}

}  // namespace

Step column_step(int top, int bottom) {
  Step step;
  step.is_column = true;
  for (int dy = top; dy <= bottom; ++dy) step.terms.push_back({0, dy, 0});
  return step;
}

size_t loads_of(const std::vector<Step>& steps) {
  size_t total = 0;
  for (const Step& step : steps) {
    total += step.kind == StepKind::terms ? 2 : 3;
    if (step.is_column && step.terms.size() >= kRowsAtOnce) {
      total += step.terms.size() / kRowsAtOnce + 1;
      continue;
    }
    for (const Term& term : step.terms) total += term.dx == 0 ? 1 : 2;
  }
  return total;
}

Plan plan_footprint(const Footprint& footprint) {
  Plan plan{{}, footprint.heights != nullptr, INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN};
  int members = 0;
  for (int y = 0; y < footprint.rows; ++y) {
    for (int x = 0; x < footprint.columns; ++x) {
      if (!footprint.members[y * footprint.columns + x]) continue;
      ++members;
      plan.top = std::min(plan.top, y - footprint.origin_row);
      plan.bottom = y - footprint.origin_row;
      plan.left = std::min(plan.left, x - footprint.origin_column);
      plan.right = std::max(plan.right, x - footprint.origin_column);
    }
  }
  if (plan.with_heights) {
    add_heights(plan, footprint);
  } else if (members == (plan.bottom - plan.top + 1) * (plan.right - plan.left + 1)) {
    add_rectangle(plan, footprint.most_spread);
  } else {
    add_pairing(plan, footprint);
  }
  return plan;
}

}  // namespace lbpkit
