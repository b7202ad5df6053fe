#pragma once

#include <cstddef>
#include <hyperlz/lz/detail/automaton/device_automaton_index.cuh>
#include <hyperlz/lz/detail/scan/device_scan_index.cuh>
#include <hyperlz/lz/detail/suffix/device_suffix_index.cuh>
#include <hyperlz/lz/replicated_index.cuh>
#include <hyperlz/lz/searchers.cuh>

namespace hyperlz::detail {

template <class Local, class... Options>
any_index replicate(const gpu::device_ref& devices, const packed_corpus& items, const Options&... options) {
  return any_index::from([&] { return gpu::replicated_index<Local>{devices, items, options...}; });
}

template <class Devices>
any_index device_searchers<Devices>::scan(const Devices& devices, const packed_corpus& items) {
  return replicate<device_scan_index<Devices>>(devices, items);
}

template <class Devices>
any_index device_searchers<Devices>::automaton(const Devices& devices, const packed_corpus& items,
                                               std::size_t longest) {
  return longest < narrow_layout{items.alphabet_size()}.length_limit()
             ? replicate<device_automaton_index<narrow_layout>>(devices, items, longest)
             : replicate<device_automaton_index<wide_layout>>(devices, items, longest);
}

template <class Devices>
any_index device_searchers<Devices>::suffix_array(const Devices& devices, const packed_corpus& items) {
  return replicate<device_suffix_index<Devices>>(devices, items);
}

}  // namespace hyperlz::detail
