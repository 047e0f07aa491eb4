# The songs on well-rated albums. To read a server in place of the file, write
#   from: {grud: {url: "https://pim.example/api", tables: [songs]}}
#
#   garner run
#   garner sql "SELECT sum(duration) AS seconds FROM best_songs"
pipelines:
  store:
    from: {linked_file: music.json}
    steps:
      - &well_rated
        filter_linked: {path: [songs, album], where: rating > 4}
    into: {prefix: best_}

  shop:
    from: {linked_file: music.json}
    steps:
      - *well_rated
      - languages: {fallbacks: {de: [en], en: [de]}}
      - reference: {depth: 1}
    into: {file: shop.json}
