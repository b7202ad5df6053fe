// The searchers on GPUs, and the packing of items that lie there.

#include <hyperlz/lz/detail/searchers_impl.cuh>
#include <hyperlz/lz/detail/text/device_packer.cuh>

namespace hyperlz::detail {

template struct device_searchers<gpu::device_ref>;
template item_packer make_device_packer(const gpu::stream&, std::size_t);

}  // namespace hyperlz::detail
