"""A StatsBomb match as each tool flattens it, and tables in each container."""

import copy
import io
import warnings

import pandas as pd


def statsbombpy(events):
    rows = []
    for event in copy.deepcopy(events):
        kind = event["type"]["name"].lower().replace("goal keeper", "goalkeeper").replace(" ", "_").strip("*")
        row = event | {f"{kind}_{key}": value for key, value in event.pop(kind, {}).items()}
        row.pop(kind, None)
        named = {key: value for key, value in row.items() if isinstance(value, dict) and "name" in value}
        ids = {
            f"{key}_id": named[key]["id"]
            for key in ("team", "player", "possession_team", "substitution_replacement")
            if key in named
        }
        rows.append(row | {key: value["name"] for key, value in named.items()} | ids | {"match_id": 1001})
    return {"events": pd.DataFrame(rows).sort_values("type", kind="stable")}


def sbopen(events):
    from mplsoccer.soccer.statsbomb import flatten_event

    with warnings.catch_warnings(action="ignore"):
        tables = flatten_event(copy.deepcopy(events), 1001)
    return dict(zip(("events", "related", "frames", "tactics"), tables, strict=True))


def statsbombr(events):
    table = pd.json_normalize(events).assign(match_id=1001)
    frames = pd.json_normalize(
        [{"id": e["id"]} | seen for e in events for seen in e.get("shot", {}).get("freeze_frame", ())]
    )
    frames[["location.x", "location.y"]] = frames.pop("location").tolist()
    for column in table.filter(regex="location$"):
        table[column] = table[column].map(lambda point: f"c({', '.join(map(str, point))})", na_action="ignore")
    table = table.drop(columns=["shot.freeze_frame", "tactics.lineup", "related_events"], errors="ignore")
    return {"events": table.assign(timestamp=table["timestamp"].str[3:]), "frames": frames}


def saved(table, container):
    content = io.BytesIO()
    if container == "parquet":
        table.to_parquet(content)
    elif container == "xlsx":
        table.to_excel(content, index=False)
    else:
        table.to_csv(content, index=False, na_rep="NA")
    return content.getvalue()


def files(flatten, events, container="csv"):
    return {f"{name}.{container}": saved(table, container) for name, table in flatten(events).items()}
