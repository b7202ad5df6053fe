// Clustering on GPUs.

#include <hyperlz/cluster/detail/hscm_impl.cuh>

namespace hyperlz::detail {

template backend_maker device_backend_maker(const gpu::device_ref&, const batch_kernel&);
template batch_kernel make_batch_kernel(const lbfgs&);

}  // namespace hyperlz::detail
