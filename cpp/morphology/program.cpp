#include "morphology/program.hpp"

#include <algorithm>

namespace lbpkit {
namespace {

void add_stage(std::vector<Node>& nodes, const Plan& plan, bool dilates) {
  const int input = int(nodes.size()) - 1;
  nodes.back().outside = nodes.back().beside =
      dilates ? Node::Outside::lowest : Node::Outside::highest;
  for (Step step : plan.steps) {
    for (Term& term : step.terms) {
      term.plane += input;
      if (dilates) {
        term.dy = -term.dy, term.dx = -term.dx;
      } else {
        term.height = -term.height;
      }
    }
    if (dilates) std::reverse(step.terms.begin(), step.terms.end());
    if (dilates && step.kind != StepKind::terms) {
      step.kind =
          step.kind == StepKind::block_heads ? StepKind::block_tails : StepKind::block_heads;
    }
    const bool upright =
        !step.with_heights && step.spread == 0 &&
        std::all_of(step.terms.begin(), step.terms.end(), [&](const Term& term) {
          return term.dx == 0 && nodes[term.plane].beside != Node::Outside::computed;
        });
    nodes.push_back({step, dilates, {}, upright ? nodes[input].beside : Node::Outside::computed});
  }
}

}  // namespace

Program::Program(const Plan& plan, Operation operation)
    : nodes(1), with_heights(plan.with_heights) {
  const bool dilates_first = int(operation) % 2 == 1, two_stages = operation >= Operation::opening;
  add_stage(nodes, plan, dilates_first);
  if (two_stages) add_stage(nodes, plan, !dilates_first);
  loads = loads_of(plan.steps) * (two_stages ? 2 : 1) + 2;
  finish = operation >= Operation::white_tophat ? Finish::difference
           : two_stages && with_heights         ? Finish::bound
                                                : Finish::none;

  const Step& first = plan.steps.front();
  can_read_bare = plan.steps.size() == 1 && !with_heights &&
                  first.terms.size() <= kMaxSpreadTerms && plan.top <= 0 && plan.bottom >= 0 &&
                  plan.left == -first.spread && plan.right == first.spread;

  std::vector<int> oldest(nodes.size(), INT32_MAX);
  const auto read_at = [&](size_t index, const Node& reader, int dy, int dx, int rows_ahead) {
    Node& node = nodes[index];
    node.top = std::min(node.top, reader.top + dy);
    node.bottom = std::max(node.bottom, reader.bottom + dy + rows_ahead);
    node.left = std::min(node.left, reader.left + dx - reader.step.spread);
    node.right = std::max(node.right, reader.right + dx + reader.step.spread);
    oldest[index] = std::min(oldest[index], reader.bottom + dy);
  };
  const Node output{{}, false, {}, {}, 0, 0, 0, 0};
  read_at(nodes.size() - 1, output, 0, 0, 0);
  read_at(0, output, 0, 0, 0);  // for the last step, and so that no row is overwritten unread
  for (size_t index = nodes.size(); index-- > 0;) {
    Node& node = nodes[index];
    // Tails are made a whole block at a time, and each head from the one before.
    const int rows_ahead = node.step.kind == StepKind::block_tails ? node.step.block - 1 : 0;
    node.history = node.bottom - oldest[index] + rows_ahead;
    if (node.step.kind == StepKind::block_heads) node.history += 1, node.top -= node.step.block - 1;
    for (const Term& term : node.step.terms)
      read_at(term.plane, node, term.dy, term.dx, rows_ahead);
    most_terms = std::max(most_terms, node.step.terms.size());
  }
}

}  // namespace lbpkit
