// Learns two languages from four sentences.

#include <hyperlz/exec/thread_pool.hpp>
#include <hyperlz/learn/classifier.hpp>
#include <hyperlz/learn/measurer_on.hpp>
#include <iostream>

int main() {
  hyperlz::dataset training;
  training.add("the weather is fine and the children are playing in the garden", "first", "English");
  training.add("there is nothing in the house that they would rather be eating", "second", "English");
  training.add("das wetter ist schoen und die kinder spielen nicht mehr im garten", "third", "German");
  training.add("es gibt nichts in der kueche das sie lieber essen und trinken", "fourth", "German");
  hyperlz::dataset unknown;
  unknown.add("die kinder essen nicht in der schule", "new");

  hyperlz::thread_pool exec;
  const hyperlz::measurer distances = hyperlz::measurer_on(exec);
  const auto labels = hyperlz::classifier::fit(distances, training).predict(distances, unknown);

  std::cout << labels[0] << '\n';
  return labels[0] == "German" ? 0 : 1;
}
