#include <hyperlz/lz/complexity.hpp>

int main() { return hyperlz::complexity("abab") == 3 ? 0 : 1; }
