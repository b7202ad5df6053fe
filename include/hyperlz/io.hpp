#pragma once

// Readers, writers and plots. Link hyperlz::io, which adds zlib.

#include <hyperlz/core/characters.hpp>
#include <hyperlz/io/conform.hpp>
#include <hyperlz/io/fasta.hpp>
#include <hyperlz/io/formats.hpp>
#include <hyperlz/io/kept_records.hpp>
#include <hyperlz/io/newick.hpp>
#include <hyperlz/io/npy_array.hpp>
#include <hyperlz/io/nucleotides.hpp>
#include <hyperlz/io/partial_matrix.hpp>
#include <hyperlz/io/plot/heat_map.hpp>
#include <hyperlz/io/plot/scatter.hpp>
#include <hyperlz/io/plot/tree_plot.hpp>
#include <hyperlz/io/read_dataset.hpp>
#include <hyperlz/io/read_points.hpp>
#include <hyperlz/io/table.hpp>
#include <hyperlz/io/write_arff.hpp>
#include <hyperlz/io/write_npy.hpp>
#include <hyperlz/io/write_phylip.hpp>
#include <hyperlz/io/write_table.hpp>
