// A matrix, from its items to its sink.

#include <hyperlz/lz/detail/automatic_impl.hpp>
#include <hyperlz/lz/detail/matrix/matrix_impl.hpp>
#include <hyperlz/lz/detail/matrix/rank_scheduler_impl.hpp>
#include <hyperlz/lz/detail/text/packing_impl.hpp>

namespace hyperlz::detail {

template packed_corpus pack_on_host<std::uint8_t>(const executor_ref&, std::span<const item_view>);
template packed_corpus pack_on_host<std::uint16_t>(const executor_ref&, std::span<const item_view>);
template packed_corpus pack_on_host<std::uint32_t>(const executor_ref&, std::span<const item_view>);
template std::size_t alphabet_size_on_host<std::uint8_t>(const executor_ref&, std::span<const item_view>);
template std::size_t alphabet_size_on_host<std::uint16_t>(const executor_ref&, std::span<const item_view>);
template std::size_t alphabet_size_on_host<std::uint32_t>(const executor_ref&, std::span<const item_view>);

template void run_to_host(const matrix_backend&, const item_list&, const item_list*, const block_sink<float>&,
                          const any_distance&, const run_options&);
template void run_to_host(const matrix_backend&, const item_list&, const item_list*, const block_sink<double>&,
                          const any_distance&, const run_options&);
template void run_to_host(const matrix_backend&, const item_list&, const item_list*, const block_sink<count_t>&,
                          const any_distance&, const run_options&);

}  // namespace hyperlz::detail
