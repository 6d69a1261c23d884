"""Builds a TOPPAS workflow, node by node."""

from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from topp_ini import default_ini

# TOPPAS warns of a file that is newer than itself. The format has not changed since this release.
FORMAT_VERSION = "2.0.0"
GRID_STEP = 180
NO_PORT = "__no_name__"

Place = tuple[int, int]


def add_items(node: Element, values: dict[str, str | int | float]) -> None:
    for name, value in values.items():
        kind = {str: "string", int: "int", float: "double"}[type(value)]
        SubElement(node, "ITEM", name=name, value=str(value), type=kind)


def find_option(options: Element, name: str) -> Element | None:
    return options.find("/".join(f"*[@name='{part}']" for part in name.split(":")))


class Workflow:
    def __init__(self, description: str) -> None:
        self.description = description
        self.vertices = Element("NODE", name="vertices")
        self.edges = Element("NODE", name="edges")

    def input(self, place: Place, *paths: Path, for_every_round: bool = False) -> Element:
        vertex = self._add_vertex("input file list", place, recycled=for_every_round)
        files = SubElement(vertex, "ITEMLIST", name="file_names", type="string")
        for path in paths:
            SubElement(files, "LISTITEM", value=str(path))
        return vertex

    def output(self, place: Place, folder: str) -> Element:
        vertex = self._add_vertex("output file list", place)
        add_items(vertex, {"output_folder_name": folder})
        return vertex

    def collector(self, place: Place, source: Element, out: str = NO_PORT) -> Element:
        """Hands the files of all rounds to one call of the next tool."""
        vertex = self._add_vertex("merger", place)
        add_items(vertex, {"round_based": "false"})
        self.connect(source, vertex, out=out)
        return vertex

    def tool(self, place: Place, program: Path, settings: dict[str, str]) -> Element:
        """TOPPAS's editor shows only what the file holds, so the node gets all options."""
        vertex = self._add_vertex("tool", place)
        add_items(vertex, {"tool_name": program.name, "tool_type": ""})
        _, options = default_ini(program)
        for name, value in {"no_progress": "true", **settings}.items():
            option = find_option(options, name)
            if option is None:
                raise KeyError(f"{program} has no option -{name}")
            if option.tag == "ITEMLIST":
                option[:] = [Element("LISTITEM", value=value)]
            else:
                option.set("value", value)
        SubElement(vertex, "NODE", name="parameters").extend(options)
        return vertex

    def connect(
        self, source: Element, target: Element, *, out: str = NO_PORT, into: str = NO_PORT
    ) -> None:
        edge = SubElement(self.edges, "NODE", name=str(len(self.edges)))
        ends = f"{source.get('name')}/{target.get('name')}"
        fields = {"source/target": ends, "source_out_param": out, "target_in_param": into}
        for name, value in fields.items():
            add_items(SubElement(edge, "NODE", name=name), {"": value})

    def write(self, path: Path) -> None:
        root = Element("PARAMETERS", version="1.7.0")
        add_items(
            SubElement(root, "NODE", name="info"),
            {
                "version": FORMAT_VERSION,
                "num_vertices": len(self.vertices),
                "num_edges": len(self.edges),
                "description": self.description,
            },
        )
        root.extend([self.vertices, self.edges])
        indent(root)
        ElementTree(root).write(path, encoding="UTF-8", xml_declaration=True)

    def _add_vertex(self, kind: str, place: Place, *, recycled: bool = False) -> Element:
        vertex = SubElement(self.vertices, "NODE", name=str(len(self.vertices)))
        x, y = (float(GRID_STEP * step) for step in place)
        recycle = str(recycled).lower()
        add_items(vertex, {"recycle_output": recycle, "toppas_type": kind, "x_pos": x, "y_pos": y})
        return vertex
