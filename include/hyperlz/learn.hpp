#pragma once

// Symbolizers, classifiers, embeddings and trees. Link hyperlz::learn, which adds Eigen and zlib.

#include <hyperlz/learn/baselines.hpp>
#include <hyperlz/learn/classifier.hpp>
#include <hyperlz/learn/cluster_items.hpp>
#include <hyperlz/learn/cross_validate.hpp>
#include <hyperlz/learn/embedder.hpp>
#include <hyperlz/learn/measurer_on.hpp>
#include <hyperlz/learn/model_file.hpp>
#include <hyperlz/learn/neighbor_joining.hpp>
#include <hyperlz/learn/scores.hpp>
