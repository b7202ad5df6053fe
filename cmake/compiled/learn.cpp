// The learners.

#include <hyperlz/learn/detail/classifier_impl.hpp>
#include <hyperlz/learn/detail/embedding_impl.hpp>
#include <hyperlz/learn/detail/kernel_ridge_impl.hpp>
#include <hyperlz/learn/detail/learned_alphabet_impl.hpp>
#include <hyperlz/learn/detail/model_file_impl.hpp>
#include <hyperlz/learn/detail/neighbor_joining_impl.hpp>
