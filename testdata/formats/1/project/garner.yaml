pipelines:
  offers:
    from: {file: inbox/*.csv}
    steps:
      - check: {rule: rent > 0, message: no rent}
    into: {table: offers, key: [id], max_rejects: 1}
  orders:
    from: {sql: {url: shop.sqlite, table: orders, since: changed}}
    into: {table: orders, key: [id]}
  music:
    from: {linked_file: music.json}
    into: {prefix: pim_}
  lab:
    from: {file: messages.jsonl}
    steps:
      - resources: {types: [sample, tube], id: uuid, time: date, max_rejects: 1}
    into: {prefix: ""}
serve:
  tables:
    stock: {staff: {note: text, counted: date}}
    offers: {form: {pipeline: offers}}
