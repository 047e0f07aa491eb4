# The project of docs/tutorial.md: a furniture shop's suppliers, orders, stock, rival and catalogue.
pipelines:
  nordholz:
    from: {file: inbox/nordholz*.csv}
    steps:
      - map:
          supplier: {const: nordholz}
          sku: Art.-Nr.
          name: {from: Bezeichnung, clean: trim}
          ean: {from: EAN, type: text}
          price: {from: Preis (EUR), layout: "1.234,56"}
          available: {from: "Lieferbar?", truthy: [ja, x], falsy: [nein]}
      - &priced {check: {rule: price > 0, message: the price must be positive}}
    into: &products {table: products, key: sku, max_rejects: 5}

  oakline:
    from: {file: inbox/oakline*.json}
    steps:
      - map:
          supplier: {const: oakline}
          sku: sku
          name: title
          ean: {from: barcode, type: text}
          price: {expr: price.cents / 100}
          available: {expr: stock > 0}
      - *priced
    into: *products

  orders:
    from:
      rest: {url: "http://127.0.0.1:8900/api/orders.json", page: {by: next_url, path: $.next}}
    into: {key: id}

  rival:
    from:
      web:
        url: http://127.0.0.1:8900/rival/
        follow: a.next
        each: .item
        fields: {ean: "@data-ean", name: h2, price: .price}
    steps:
      - set: {price: {layout: "1.234,56 €"}}
    into: {key: ean, snapshot: true}

  stock:
    from:
      mail: {path: stock.mbox, from: depot.example, read: attachments}
    into: {key: sku}

  catalogue:
    from:
      grud: {url: "http://127.0.0.1:8900/pim", tables: articles}
    steps:
      - languages: {fallbacks: {en: [de]}}
    into: {prefix: pim_}

  sales:
    needs: [orders, nordholz, oakline]
    from: {table: orders}
    steps:
      - join: {with: {table: products}, on: sku}
      - aggregate: {by: supplier, values: {orders: count(), revenue: sum(total)}}
    into: {key: supplier, snapshot: true}

serve:
  title: Furniture shop
  tables:
    orders:
      latitude: ship_to_lat
      longitude: ship_to_lon
      links: [{name: product, column: sku, to: products, to_column: sku}]
      staff: {note: text, called: bool}
    products:
      form: {pipeline: nordholz, title: A new product from Nordholz}
