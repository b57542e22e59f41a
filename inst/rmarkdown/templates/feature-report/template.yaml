name: Feature report
description: Which features of a table matter, how much, in which direction, and with what.
create_dir: false
