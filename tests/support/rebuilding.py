"""Rebuilds a table from events, by the rules in docs/events.md and no code of cardref's."""


def tops_after(events):
    piles = {}
    for event in events:
        if event["type"] == "deal":
            piles = {place: [card] for place, card in event["tops"].items()}
        elif event["type"] == "seen":
            piles[event["to"]] = [event["card"]] if event["card"] else []
        elif event["type"] == "collect":
            piles.pop(event.get("from"), None)
        elif "to" in event:
            del piles.get(event.get("from"), [])[-1:]
            piles.setdefault(event["to"], []).append(event["card"])
    return {place: pile[-1] for place, pile in piles.items() if pile and "hand" not in place}


def tops_of(game):
    return {str(place): str(card) for place, card in game.table.tops().items()}
