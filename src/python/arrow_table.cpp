#include "python/arrow_table.h"

#include <cstring>
#include <utility>

namespace prefilter {
namespace {

// The two structures of Arrow's C data interface, which its specification has each project define.
struct ArrowSchema {
  const char* format = nullptr;
  const char* name = nullptr;
  const char* metadata = nullptr;
  std::int64_t flags = 0;
  std::int64_t n_children = 0;
  ArrowSchema** children = nullptr;
  ArrowSchema* dictionary = nullptr;
  void (*release)(ArrowSchema*) = nullptr;
  void* private_data = nullptr;
};

struct ArrowArray {
  std::int64_t length = 0;
  std::int64_t null_count = 0;
  std::int64_t offset = 0;
  std::int64_t n_buffers = 0;
  std::int64_t n_children = 0;
  const void** buffers = nullptr;
  ArrowArray** children = nullptr;
  ArrowArray* dictionary = nullptr;
  void (*release)(ArrowArray*) = nullptr;
  void* private_data = nullptr;
};

constexpr std::int64_t kNullableFlag = 2;

/// All that an ArrowSchema or ArrowArray points to. Its reader may keep a child and release the
/// rest.
template <typename Node>
struct NodeStorage {
  std::shared_ptr<const void> columns;
  std::vector<const void*> buffers{};
  std::vector<Node> children{};
  std::vector<Node*> child_pointers{};
};

template <typename Node>
void releaseNode(Node* node) {
  const std::unique_ptr<NodeStorage<Node>> storage(
      static_cast<NodeStorage<Node>*>(node->private_data));
  for (Node& child : storage->children) {
    if (child.release != nullptr) child.release(&child);
  }
  node->release = nullptr;
}

template <typename Node>
Node owning(Node node, NodeStorage<Node> parts) {
  auto* const storage = new NodeStorage<Node>(std::move(parts));
  for (Node& child : storage->children) storage->child_pointers.push_back(&child);
  node.n_children = std::ssize(storage->children);
  node.children = storage->child_pointers.data();
  if constexpr (std::is_same_v<Node, ArrowArray>) {
    node.n_buffers = std::ssize(storage->buffers);
    node.buffers = storage->buffers.data();
  }
  node.release = releaseNode<Node>;
  node.private_data = storage;
  return node;
}

template <typename Node>
nanobind::capsule capsuleOf(Node node, const char* name) {
  return nanobind::capsule(new Node(node), name, [](void* pointer) noexcept {
    const std::unique_ptr<Node> owned(static_cast<Node*>(pointer));
    if (owned->release != nullptr) owned->release(owned.get());
  });
}

}  // namespace

void ArrowTable::addColumn(std::string_view name, Type type, std::size_t rows) {
  Column& column = columns_->emplace_back(Column{std::string(name), type});
  column.bytes.reserve(rows * type.bytes);
  if (type.bytes == 0) column.text_offsets.reserve(rows + 1);
}

void ArrowTable::addRows(std::string_view encoded) {
  for (; !encoded.empty(); ++rows_) {
    for (Column& column : *columns_) {
      CellSize size = 0;
      std::memcpy(&size, encoded.data(), sizeof size);
      column.bytes += encoded.substr(sizeof size, size);
      encoded.remove_prefix(sizeof size + size);
      if (column.type.bytes == 0) {
        column.text_offsets.push_back(std::ssize(column.bytes));
        continue;
      }
      if (rows_ % 8 == 0) column.validity.push_back(0);
      if (size > 0) {
        column.validity.back() |= static_cast<std::uint8_t>(1U << rows_ % 8);
      } else {
        column.bytes.append(column.type.bytes, 0);
        ++column.nulls;
      }
    }
  }
}

nanobind::tuple ArrowTable::capsules() const {
  NodeStorage<ArrowSchema> schemas{columns_};
  NodeStorage<ArrowArray> arrays{columns_, {nullptr}};
  for (const Column& column : *columns_) {
    schemas.children.push_back(owning<ArrowSchema>(
        {.format = column.type.format, .name = column.name.c_str(), .flags = kNullableFlag},
        {columns_}));
    std::vector<const void*> buffers{column.nulls > 0 ? column.validity.data() : nullptr};
    if (column.type.bytes == 0) buffers.push_back(column.text_offsets.data());
    buffers.push_back(column.bytes.data());
    arrays.children.push_back(owning<ArrowArray>({.length = rows_, .null_count = column.nulls},
                                                 {columns_, std::move(buffers)}));
  }
  return nanobind::make_tuple(
      capsuleOf(owning<ArrowSchema>({.format = "+s", .name = ""}, std::move(schemas)),
                "arrow_schema"),
      capsuleOf(owning<ArrowArray>({.length = rows_}, std::move(arrays)), "arrow_array"));
}

}  // namespace prefilter
