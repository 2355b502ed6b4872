"""What columns are usually called."""

import re

from mdw.datasets.readers.table import key

NAMES = {  # for each option, likeliest first; an edge's ends go in pairs
    option: names.split()
    for option, names in {
        "smiles_column": "smiles canonicalsmiles isomericsmiles smi smile mol molecule",
        "edge_from": "from src node1 source source u start sourceid fromnodeid srcid fromid",
        "edge_to": "to dst node2 destination target v end targetid tonodeid dstid toid",
        "graph_id": "graphid graph gid file filename",
        "node_id": "nodeid node id name",
        "node_type": "type nodetype nodelabel element atom",
        "target": "class graphclass graphlabel target y label activity active outcome category "
        "club value 类别 标签",
        "name": "name compoundid compoundname title label id num no index 名称",
        "group": "group",
        "edge_weight": "weight edgeweight weights strength",
        "edge_type": "edgetype bondtype bond relation interaction edgelabel type",
    }.items()
}
USUAL_NAMES = frozenset(name for names in NAMES.values() for name in names)
ID_WORDS = {"id", "ids", "uid", "suid", "uuid", "index", "idx", "no", "nr", "num", "number"}
ID_WORDS |= {"key", "code", "serial", "row", "rowid", "nodeid", "cid", "编号", "序号"}
DRAWING = {"x", "y", "z", "r", "g", "b", "size", "width", "height", "color", "colour", "suid"}


def words(title: str) -> list[str]:
    """Of mol_id, Molecule ChEMBL ID, userId or split2."""
    return re.findall(
        r"[^\W\d_]+|\d+", re.sub(r"(?<=[a-z])(?=I[dD]|[A-Z][a-z])", " ", title).casefold()
    )


def is_id_name(title: str) -> bool:
    """Such as mol_id, userId, or what pandas calls its index."""
    return bool(found := words(title)) and (found[-1] in ID_WORDS or found[0] == "unnamed")


def is_numbered(header: list[str]) -> bool:
    """Named by their places alone: by MDW, by pandas or by R. An unnamed index doesn't count."""
    titles = [key(title) for title in header if title]
    return any(
        titles == [f"{prefix}{i + first}" for i in range(len(titles))]
        for prefix, first in (("column", 1), ("", 0), ("v", 1), ("x", 1))
    )
