"""Writing small ELAN files, and checking the constraints of EAF 3.0 without the product's code."""

from itertools import count, groupby
from xml.etree import ElementTree
from xml.sax.saxutils import escape

ORDER = "LICENSE HEADER TIME_ORDER TIER LINGUISTIC_TYPE LOCALE LANGUAGE CONSTRAINT"
ORDER += " CONTROLLED_VOCABULARY LEXICON_REF REF_LINK_SET EXTERNAL_REF"
SYMBOLIC = "Symbolic_Association", "Symbolic_Subdivision"
KINDS = (*SYMBOLIC, "Time_Subdivision", "Included_In")


def eaf(sentences, kind="Symbolic_Subdivision", marks=()):
    """A sentence is (speaker, text, translation, words). A word is its text and its pairs of form
    and gloss. Words and morphemes get tiers of that `kind`. `marks` has one for each word."""
    marks = iter(marks if any(marks) else ())
    ids, slots, tiers = count(1), [], {}

    def slot(time):
        value = "" if time is None else f' TIME_VALUE="{time}"'
        slots.append(f'<TIME_SLOT TIME_SLOT_ID="ts{len(slots) + 1}"{value}/>')
        return f"ts{len(slots)}"

    def add(tier, value, attributes):
        name, tag = f"a{next(ids)}", "ALIGNABLE" if "SLOT" in attributes else "REF"
        tiers[tier].append(
            f'<ANNOTATION><{tag}_ANNOTATION ANNOTATION_ID="{name}" {attributes}><ANNOTATION_VALUE>'
            f"{escape(value)}</ANNOTATION_VALUE></{tag}_ANNOTATION></ANNOTATION>"
        )
        return name

    def parts(tier, values, parent, edges, start, end):
        times = [start + (end - start) * k // max(len(values), 1) for k in range(len(values) + 1)]
        timed = kind not in SYMBOLIC
        inner = [timed and slot(t if kind == "Included_In" else None) for t in times[1:-1]]
        edges, before = [edges[0], *inner, edges[1]], ""
        for k, value in enumerate(values):
            own = f'TIME_SLOT_REF1="{edges[k]}" TIME_SLOT_REF2="{edges[k + 1]}"'
            name = add(tier, value, own if timed else f'ANNOTATION_REF="{parent}"{before}')
            before = f' PREVIOUS_ANNOTATION="{name}"'
            yield name, edges[k : k + 2], *times[k : k + 2]

    shape = {"tx": (None, "speech"), "ft": ("tx", SYMBOLIC[0]), "wd": ("tx", kind)}
    shape |= {"mb": ("wd", kind), "gl": ("mb", SYMBOLIC[0])}
    for k, (speaker, text, translation, words) in enumerate(sentences):
        for tier in shape:
            tiers.setdefault((tier, speaker), [])
        edges = slot(9000 * k), slot(9000 * k + 8000)
        name = add(("tx", speaker), text, 'TIME_SLOT_REF1="{}" TIME_SLOT_REF2="{}"'.format(*edges))
        if translation:
            add(("ft", speaker), translation, f'ANNOTATION_REF="{name}"')
        placed = parts(
            ("wd", speaker), [w for w, _ in words], name, edges, 9000 * k, 9000 * k + 8000
        )
        for (_, morphemes), place in zip(words, list(placed), strict=True):
            if mark := next(marks, ""):
                tiers.setdefault(("unchecked", speaker), [])
                add(("unchecked", speaker), mark, f'ANNOTATION_REF="{place[0]}"')
            own = parts(("mb", speaker), [form for form, _ in morphemes], *place)
            for (_, gloss), (part, *_) in zip(morphemes, list(own), strict=True):
                if gloss:
                    add(("gl", speaker), gloss, f'ANNOTATION_REF="{part}"')
    shape["unchecked"] = "wd", SYMBOLIC[0]

    def name_of(tier, who):
        return f"wd@{who}_unchecked" if tier == "unchecked" else f"{tier}@{who}"

    body = "".join(
        f'<TIER TIER_ID="{name_of(tier, who)}" PARTICIPANT="{who}"'
        + f' LINGUISTIC_TYPE_REF="{shape[tier][1]}"'
        + f' PARENT_REF="{shape[tier][0]}@{who}"' * (tier != "tx")
        + f">{''.join(annotations)}</TIER>\n"
        for (tier, who), annotations in tiers.items()
    )
    body += '<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="speech" TIME_ALIGNABLE="true"/>' + "".join(
        f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="{each}" CONSTRAINTS="{each}" '
        f'TIME_ALIGNABLE="{str(each not in SYMBOLIC).lower()}"/>'
        for each in KINDS
    )
    body += "".join(f'<CONSTRAINT STEREOTYPE="{each}" DESCRIPTION="d"/>' for each in KINDS)
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!-- kept -->\n<ANNOTATION_DOCUMENT AUTHOR="" '
        'DATE="2024-01-01T00:00:00Z" FORMAT="3.0" VERSION="3.0" '
        'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="x">'
        '<HEADER TIME_UNITS="milliseconds"><MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/talk.wav" '
        'MIME_TYPE="audio/x-wav" RELATIVE_MEDIA_URL="./talk.wav"/>'
        f'<PROPERTY NAME="lastUsedAnnotationId">{next(ids) - 1}</PROPERTY></HEADER>'
        f"<TIME_ORDER>{''.join(slots)}</TIME_ORDER>{body}</ANNOTATION_DOCUMENT>"
    )


def check_constraints(path, in_order=True):
    root = ElementTree.parse(path).getroot()
    tags = [tag for tag, _ in groupby(each.tag for each in root)]
    assert tags == sorted(set(tags), key=(ORDER.split() if in_order else tags).index)
    kinds = {
        e.get("LINGUISTIC_TYPE_ID"): e.get("CONSTRAINTS") for e in root.iter("LINGUISTIC_TYPE")
    }
    assert set(kinds.values()) - {None} <= {e.get("STEREOTYPE") for e in root.iter("CONSTRAINT")}
    tiers = {each.get("TIER_ID"): each for each in root.iter("TIER")}
    ids = [each.get("ANNOTATION_ID") for each in root.iterfind("TIER/ANNOTATION/*")]
    slots = {each.get("TIME_SLOT_ID") for each in root.iter("TIME_SLOT")}
    assert len(set(ids)) == len(ids) and len(tiers) == len(root.findall("TIER"))
    for tier in tiers.values():
        kind, own = kinds[tier.get("LINGUISTIC_TYPE_REF")], tier.findall("ANNOTATION/*")
        assert (kind is None) == (tier.get("PARENT_REF") is None)
        assert all((each.tag == "REF_ANNOTATION") == (kind in SYMBOLIC) for each in own)
        if kind not in SYMBOLIC:
            assert all({e.get("TIME_SLOT_REF1"), e.get("TIME_SLOT_REF2")} <= slots for e in own)
            continue
        above = {e.get("ANNOTATION_ID") for e in tiers[tier.get("PARENT_REF")].iterfind("*/*")}
        last = {}
        for each in own:
            parent = each.get("ANNOTATION_REF")
            assert parent in above and each.get("PREVIOUS_ANNOTATION") == last.get(parent)
            assert kind == SYMBOLIC[1] or parent not in last
            last[parent] = each.get("ANNOTATION_ID")


def elements(source):
    """Each with its attributes and its own text, but for what any copy must change."""
    return {
        (each.tag, tuple(sorted(each.items())), (each.text or "").strip())
        for each in ElementTree.parse(source).iter()
        if each.tag not in ("PROPERTY", "MEDIA_DESCRIPTOR")
    }
