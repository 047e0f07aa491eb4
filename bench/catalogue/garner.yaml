# Pipelines for the catalogue that main.go serves.
pipelines:
  export:
    from: &catalogue
      grud: {url: "${GRUD_URL}", tables: [product]}
    steps:
      - filter_linked: {path: [product], where: rating < 20}
      - languages: {fallbacks: {de: [], en: [de], fr: [en, de], it: [en, de]}}
      - reference: {depth: "${DEPTH:-0}"}
    into: {file: "${OUT:-export.json}"}

  copy:
    from: *catalogue
    into: {file: "${OUT:-copy.json}"}

  warehouse:
    from: *catalogue
    into: {prefix: pim_}
