// The automaton searcher on the CPU.

#include <hyperlz/lz/detail/automaton/automaton_impl.hpp>
