# Two suppliers' price lists, each in its own format and words, become one table. Try: garner run
pipelines:
  nordholz:
    from: {file: inbox/nordholz*.csv}
    steps:
      - map:
          supplier: {const: nordholz}
          sku: Art.-Nr.
          name: {from: Bezeichnung, clean: [trim]}
          ean: {from: EAN, type: text}
          price: {from: Preis (EUR), type: decimal, layout: "1.234,56"}
          available: {from: "Lieferbar?", type: bool, truthy: [ja, x], falsy: [nein]}
          valid_from: {from: Gültig ab, type: date, layout: DD.MM.YYYY}
      - &priced {check: {rule: price > 0, message: the price must be positive}}
      - &product {fingerprint: {as: product, of: {ean: ean}}}
    into: &products {table: products, key: [supplier, sku], max_rejects: 5}

  oakline:
    from: {file: inbox/oakline*.json}
    steps:
      - set:
          cents: price.cents
      - map:
          supplier: {const: oakline}
          sku: sku
          name: title
          ean: {from: barcode, type: text}
          price: {expr: cents / 100}
          available: {expr: stock > 0}
          valid_from: {from: from, type: date, layout: MM/DD/YYYY}
      - *priced
      - *product
    into: *products

  in_stock:
    needs: [nordholz, oakline]
    from: {table: products}
    steps:
      - filter: available
      - drop: [product, available]
    into: {file: in-stock.csv}
