name: Feature report
description: Which features of a table matter, by selection and by importance on held-out rows.
create_dir: false
