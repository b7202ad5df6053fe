#pragma once

#include <hyperlz/hyperlz.hpp>

/// The same matrix from another file, which nvcc compiles where there is one.
hyperlz::matrix<float> second_opinion(const hyperlz::corpus<>& texts);
