#include <array>
#include <cmath>
#include <hyperlz/cluster/detail/anneal/anneal_tuning.hpp>
#include <hyperlz/io/formats.hpp>
#include <hyperlz/io/npy_array.hpp>
#include <hyperlz/io/plot/scatter.hpp>
#include <hyperlz/io/read_points.hpp>
#include <hyperlz/learn/cluster_items.hpp>
#include <hyperlz/learn/scores.hpp>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include "commands.hpp"
#include "point_inputs.hpp"
#include "tables.hpp"

namespace hyperlz::cli {
namespace {

/// One table, array or TSPLIB file holds points, unless an option says that it holds series.
bool holds_points(const settings& options) {
  using io::item_format;
  if (options.inputs.size() != 1 || is_directory(options.inputs.front()) || options.reading.window != 0 ||
      options.names_symbols() || options.reading.axes || options.reading.characters || options.reading.fasta_by_file)
    return false;
  const item_format format = io::format_of(options.inputs.front(), options.reading);
  if (format == item_format::npy)
    return options.inputs.front() == "-" || io::npy_array{options.inputs.front()}.shape().size() < 3;
  if (format != item_format::table && format != item_format::by_extension) return format == item_format::tsplib;
  return !is_regular_file(options.inputs.front()) || !io::holds_sequences(options.inputs.front(), options.reading);
}

/// The labels, and what annealing keeps for each centre and for the points that it remembers.
std::size_t clustering_bytes(std::size_t size, std::size_t dimensions, std::size_t clusters) {
  return size * (detail::anneal_tuning::remembers(size, clusters) ? 48 : 4) + 64 * clusters * dimensions;
}

class cluster_command {
 public:
  explicit cluster_command(const settings& options)
      : options_{&options},
        out_{options.output, {".npy"}},
        centers_{options.centers, {".npy"}},
        run_{options, {options.centers}} {}

  void on_points() {
    options_->refuse({"--distance", "--landmarks", "--searcher", "--as-written"},
                     "points, which are clustered by squared Euclidean distance; --format names other readings");
    if (options_->reading.missing == io::missing_rule::interpolate)
      options_->refuse({"--missing"}, "points, unless it is drop or error");
    const bool assigns = !options_->assign_to.empty();
    if (assigns)
      options_->refuse({"--init", "--method", "--optimizer", "--effort", "--time-limit", "--centers"},
                       "--assign-to, which fits nothing");
    const point_inputs given{run_};
    const io::point_set& set = given.set;
    const point_view& points = given.points;
    const auto [size, dimensions] = runtime::shape_of(points);
    const std::size_t clusters = options_->k.value_or(given.centers.rows());
    if (clusters <= size) run_.reserve(clustering_bytes(size, dimensions, clusters), "the clusters");
    engine& worker = run_.start(counted(size, "point") + ", " + counted(dimensions, "dimension"),
                                clustering_seconds(points, clusters) / (assigns ? 10 : 1));
    const fit_inputs inputs{given.weights.values(), given.centers.view()};
    assigns ? assign(worker, points, inputs) : fit(worker, points, clusters, inputs);
    save(set.names, set.columns.empty() ? numbered_axes(dimensions) : set.columns, set.labels, "");
    if (options_->plot.empty()) return;

    auto shown = matrix<double>::for_overwrite(std::min<std::size_t>(size, 200'000), dimensions);
    std::vector<std::string> groups;
    for (const std::size_t point : detail::random_stream{0}.spread_sample(size, shown.rows())) {
      const std::span<double> row = shown.row(groups.size());
      std::visit(
          [&]<class Real>(matrix_view<const Real> view) {
            std::ranges::transform(view.row(point), row.begin(), detail::point_source::widen<Real>);
          },
          points);
      const double length =
          options_->clustering.spherical ? std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0)) : 1;
      for (double& value : row) value /= length;
      groups.push_back(std::to_string(result_.labels[point]));
    }
    matrix<double> centres = result_.centres;
    std::array<std::string, 2> axes{set.columns.empty() ? "" : set.columns.front(),
                                    set.columns.size() < 2 ? "" : set.columns[1]};
    if (dimensions > 2) {
      project_to_plane(shown, centres);
      axes = {"first principal axis", "second principal axis"};
    }
    run_.save(options_->plot,
              io::to_svg({title(size, "point"), shown.view(), class_index{groups}, centres.view(), {}, axes}));
  }

  void on_sequences() {
    if (!options_->centers.empty())
      throw input_error{"sequences have no centers to write; each cluster's most typical item is printed"};
    options_->refuse({"--spherical", "--weights", "--init", "--assign-to"}, "sequences");
    const dataset items = run_.load(options_->inputs, options_->reading);
    run_.reserve_symbols(items, run_.views(default_views()));
    const std::size_t clusters = options_->k.value();
    if (clusters == 0 || clusters > items.size())
      throw input_error{"cannot make " + counted(clusters, "cluster") + " of " + counted(items.size(), "item")};
    engine& worker = run_.start(describe(items), pair_seconds(items, items) * (items.has_series() ? 4 : 1));
    const item_embedding placed = embed_items(run_.distances(), items,
                                              {2 * clusters, options_->distance.value_or(distance_name::lzd_symmetric),
                                               run_.views(default_views()), options_->landmarks, options_->seed});
    fit(worker, placed.directions.view(), clusters, {});

    std::string typical;
    std::vector<std::size_t> sizes(clusters);
    for (const std::uint32_t cluster : result_.labels) ++sizes[cluster];
    for (std::size_t cluster = 0; const std::optional<std::size_t> item : typical_items(placed.directions, result_)) {
      typical += "cluster " + std::to_string(cluster) + ": " + counted(sizes[cluster], "item") +
                 (item ? ", most typical " + detail::printable(items.names[*item]) : "") + "\n";
      ++cluster;
    }
    save(items.names, {}, items.labels, typical);
    if (options_->plot.empty()) return;
    std::vector<std::string> groups;
    for (const std::uint32_t cluster : result_.labels) groups.push_back(std::to_string(cluster));
    run_.save(options_->plot, io::to_svg({title(items.size(), "item"),
                                          placed.coordinates.view(),
                                          class_index{groups},
                                          {},
                                          items.names,
                                          {"first axis of the embedding", "second axis"}}));
  }

 private:
  [[nodiscard]] std::string title(std::size_t size, const std::string& noun) const {
    return counted(size, noun) + " in " + counted(result_.occupied, "cluster");
  }

  void assign(engine& worker, const point_view& points, const fit_inputs& inputs) {
    const runtime::given_centres centres{inputs.centres, options_->clustering.spherical};
    result_.centres = matrix<double>{inputs.centres};
    result_.labels = worker.predict(centres, points);
    result_.objective = worker.objective(centres, points, inputs.weights);
    std::vector<bool> is_used(inputs.centres.rows());
    for (const std::uint32_t cluster : result_.labels) is_used[cluster] = true;
    result_.occupied = static_cast<std::size_t>(std::count(is_used.begin(), is_used.end(), true));
  }

  void fit(engine& worker, const point_view& points, std::size_t clusters, fit_inputs inputs) {
    hscm_options wanted = options_->clustering;
    wanted.clusters = clusters;
    wanted.seed = options_->seed;
    if (options_->time_limit) wanted.time_limit = std::chrono::duration<double>{*options_->time_limit};
    progress_bar bar{*options_};
    if (bar.callback()) {
      inputs.on_progress = [&](const hscm_progress& state) {
        bar.draw(state.fraction);
        return true;
      };
    }
    result_ = worker.cluster(points, wanted, options_->optimizer, inputs);
  }

  /// Points without names are numbered from 1.
  void save(std::span<const std::string> names, std::span<const std::string> axes, std::span<const std::string> labels,
            const std::string& more) {
    if (result_.stop == hscm_stop::too_few_distinct_points)
      say(*options_, "there are only " + counted(result_.occupied, "distinct point"));
    if (out_.extension == ".npy" && options_->is_root()) {
      io::output_file file{out_.path};
      io::write_npy(file, std::span<const std::uint32_t>{result_.labels});
      file.commit();
    } else if (out_.path != "-") {
      save_rows(run_, out_, "name\tcluster", result_.labels.size(),
                [&, this](std::string& text, std::size_t row, char separator) {
                  names.empty() ? io::append_number(text, row + 1) : io::append_cell(text, names[row]);
                  io::append_number(text += separator, result_.labels[row]);
                });
    }
    if (centers_.extension == ".npy") {
      save_matrix(run_, centers_, std::as_const(result_.centres).view(), {});
    } else if (!centers_.path.empty()) {
      std::string header;
      for (const std::string& axis : axes) io::append_cell(header += header.empty() ? "" : "\t", axis);
      save_rows(run_, centers_, header, result_.centres.rows(),
                [&, this](std::string& text, std::size_t row, char separator) {
                  for (std::size_t at = 0; at < axes.size(); ++at)
                    io::append_number(at == 0 ? text : text += separator, result_.centres(row, at));
                });
    }

    constexpr std::array<std::string_view, 5> reasons{"finished", "work limit", "time limit", "cancelled",
                                                      "too few distinct points"};
    std::string summary =
        line_of("objective", result_.objective) + "clusters: " + std::to_string(result_.occupied) + "\n";
    if (options_->assign_to.empty()) {
      summary += "stop: " + std::string{reasons[static_cast<std::size_t>(result_.stop)]} + ", after " +
                 (result_.work.moves != 0 ? counted(result_.work.moves, "move")
                                          : std::to_string(result_.work.passes) + " passes") +
                 "\n";
    }
    if (const class_index classes{labels}; classes.has_labels())
      summary += line_of("adjusted Rand index", adjusted_rand_index(classes.of_item, result_.labels));
    run_.print(summary + more);
  }

  const settings* options_;
  table_file out_;
  table_file centers_;
  session run_;
  clustering result_;
};

}  // namespace

void run_cluster(const settings& options) {
  cluster_command command{options};
  holds_points(options) ? command.on_points() : command.on_sequences();
}

}  // namespace hyperlz::cli
