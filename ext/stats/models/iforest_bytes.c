// The stored form of an isolation forest. A tree is its nodes in preorder: a cut is its dimension
// and its place, and a leaf is LEAF_MARK and its size less one.
#include "stats/models/iforest.h"
#include "text/json_members.h"

enum { LEAF_MARK = 255 };

// A few bytes can stand for a tree of kilobytes, so this bounds the memory that a fit can ask for.
enum { MAX_STORED_TREES = 256 };

static void encode_isolation_node(const IsolationForest *forest, const IsolationTree *tree,
                                  int node, int level, ByteWriter *writer) {
  if (level == forest->depth || isinf(tree->cuts[node])) {
    int place = (node << (forest->depth - level)) - (1 << forest->depth);
    put_unsigned(writer, LEAF_MARK, 1);
    put_unsigned(writer, tree->leaf_sizes[place] - 1U, 1);
    return;
  }
  put_unsigned(writer, tree->dimensions[node], 1);
  put_double(writer, tree->cuts[node]);
  encode_isolation_node(forest, tree, 2 * node, level + 1, writer);
  encode_isolation_node(forest, tree, 2 * node + 1, level + 1, writer);
}

void iforest_encode(const Model *model, ByteWriter *writer) {
  const IsolationForest *forest = model->parameters;
  assert(forest->count <= MAX_STORED_TREES);
  put_unsigned(writer, (uint64_t)forest->count, 2);
  put_unsigned(writer, (uint64_t)forest->sample, 2);
  put_ranges(writer, forest->ranges, model->scaler.dimensions);
  for (int i = 0; i < forest->count; i++)
    encode_isolation_node(forest, &forest->trees[i], 1, 0, writer);
}

// Returns the points under the node.
static int decode_isolation_node(const Model *model, IsolationTree *tree, int node, int level,
                                 ByteReader *reader) {
  const IsolationForest *forest = model->parameters;
  int mark = (int)take_unsigned(reader, 1);
  if (mark == LEAF_MARK) {
    int size = 1 + (int)take_count(reader, 1, 0, forest->sample - 1);
    set_isolation_leaf(forest, tree, node, level, size);
    return size;
  }
  if (!reader_require(reader, mark < model->scaler.dimensions && level < forest->depth)) return 0;
  tree->dimensions[node] = (uint8_t)mark;
  tree->cuts[node] = take_coordinate(reader);
  int left = decode_isolation_node(model, tree, 2 * node, level + 1, reader);
  int right = decode_isolation_node(model, tree, 2 * node + 1, level + 1, reader);
  return left + right;
}

void iforest_decode(Task *task, Model *model, ByteReader *reader) {
  int trees = (int)take_count(reader, 2, 1, MAX_STORED_TREES);
  int sample = (int)take_count(reader, 2, 2, ISOLATION_SAMPLE);
  IsolationForest *forest = begin_isolation_forest(task, model, trees, sample);
  if (!forest) return;
  take_ranges(reader, forest->ranges, model->scaler.dimensions);
  for (int i = 0; i < trees && !reader->failed && task_tick(task, sample); i++) {
    int points = decode_isolation_node(model, &forest->trees[i], 1, 0, reader);
    reader_require(reader, points == sample);
  }
}

void iforest_describe(const Model *model, sqlite3_str *json) {
  const IsolationForest *forest = model->parameters;
  describe_number(json, "n_trees", forest->count);
  describe_number(json, "sample_size", forest->sample);
}
