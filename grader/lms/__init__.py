"""The class: each platform's download and upload (`platforms`), rosters, and the term's records (`term`)."""
