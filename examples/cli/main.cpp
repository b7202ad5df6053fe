#include "commands.hpp"

int main(int argc, char** argv) { return hyperlz::cli::run_command_line(argc, argv, {}); }
