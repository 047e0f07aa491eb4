version: "2"

run:
  relative-path-mode: cfg

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - nilnesserr
    - nolintlint
    - reassign
    - rowserrcheck
    - wastedassign
  exclusions:
    presets: [std-error-handling]
    rules:
      # A test may import from any floor.
      - {path: _test\.go$, linters: [depguard]}
  settings:
    errorlint:
      errorf: false
    nolintlint:
      require-explanation: true
      require-specific: true
    # The floors of docs/architecture.md: imports point down, or from a subpackage to its parent.
    # A name that ends in $ is one package; any other includes the packages below it.
    depguard:
      rules:
        floor-0:
          files:
            - "${base-path}/record/**"
            - "${base-path}/httppolicy/**"
            - "${base-path}/internal/**"
            - "!${base-path}/internal/cli/**"
            - "!${base-path}/internal/server/**"
            - "!${base-path}/internal/store/**"
          deny:
            - {pkg: github.com/garner/garner/format, desc: imports point down}
            - {pkg: github.com/garner/garner/linked, desc: imports point down}
            - {pkg: github.com/garner/garner/blob, desc: imports point down}
            - {pkg: github.com/garner/garner/job, desc: imports point down}
            - {pkg: github.com/garner/garner/connector, desc: imports point down}
            - {pkg: github.com/garner/garner/mapping, desc: imports point down}
            - {pkg: github.com/garner/garner/mapreduce, desc: imports point down}
            - {pkg: github.com/garner/garner/warehouse, desc: imports point down}
            - {pkg: github.com/garner/garner/pipeline, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/store, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/server, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/cli, desc: imports point down}
            - {pkg: github.com/garner/garner/cmd, desc: imports point down}
        floor-0-record:
          files:
            - "${base-path}/record/**"
          deny:
            - {pkg: github.com/garner/garner/internal/httpclient, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/expression, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/sqlconn, desc: imports point down}
        floor-1:
          files:
            - "${base-path}/format/**"
            - "${base-path}/linked/**"
            - "${base-path}/blob/**"
            - "${base-path}/job/**"
            - "${base-path}/message/**"
          deny:
            - {pkg: github.com/garner/garner/connector, desc: imports point down}
            - {pkg: github.com/garner/garner/mapping, desc: imports point down}
            - {pkg: github.com/garner/garner/mapreduce, desc: imports point down}
            - {pkg: github.com/garner/garner/warehouse, desc: imports point down}
            - {pkg: github.com/garner/garner/pipeline, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/store, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/server, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/cli, desc: imports point down}
            - {pkg: github.com/garner/garner/cmd, desc: imports point down}
        floor-1-format:
          files:
            - "${base-path}/format/**"
          deny:
            - {pkg: github.com/garner/garner/format/csv$, desc: imports point down}
            - {pkg: github.com/garner/garner/format/json$, desc: imports point down}
            - {pkg: github.com/garner/garner/format/xml$, desc: imports point down}
            - {pkg: github.com/garner/garner/format/xlsx$, desc: imports point down}
            - {pkg: github.com/garner/garner/format/edn$, desc: imports point down}
            - {pkg: github.com/garner/garner/format/parquet$, desc: imports point down}
            - {pkg: github.com/garner/garner/format/html$, desc: imports point down}
            - {pkg: github.com/garner/garner/linked, desc: imports point down}
            - {pkg: github.com/garner/garner/blob, desc: imports point down}
            - {pkg: github.com/garner/garner/job, desc: imports point down}
        floor-1-linked:
          files:
            - "${base-path}/linked/**"
          deny:
            - {pkg: github.com/garner/garner/format, desc: imports point down}
            - {pkg: github.com/garner/garner/blob, desc: imports point down}
            - {pkg: github.com/garner/garner/job, desc: imports point down}
        floor-1-blob:
          files:
            - "${base-path}/blob/**"
          deny:
            - {pkg: github.com/garner/garner/format, desc: imports point down}
            - {pkg: github.com/garner/garner/linked, desc: imports point down}
            - {pkg: github.com/garner/garner/job, desc: imports point down}
        floor-1-job:
          files:
            - "${base-path}/job/**"
          deny:
            - {pkg: github.com/garner/garner/format, desc: imports point down}
            - {pkg: github.com/garner/garner/linked, desc: imports point down}
            - {pkg: github.com/garner/garner/blob, desc: imports point down}
        floor-2:
          files:
            - "${base-path}/connector/**"
            - "${base-path}/mapping/**"
            - "${base-path}/mapreduce/**"
            - "${base-path}/warehouse/**"
          deny:
            - {pkg: github.com/garner/garner/pipeline, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/store, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/server, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/cli, desc: imports point down}
            - {pkg: github.com/garner/garner/cmd, desc: imports point down}
        floor-2-connector:
          files:
            - "${base-path}/connector/**"
          deny:
            - {pkg: github.com/garner/garner/connector/file$, desc: imports point down}
            - {pkg: github.com/garner/garner/connector/rest$, desc: imports point down}
            - {pkg: github.com/garner/garner/connector/web$, desc: imports point down}
            - {pkg: github.com/garner/garner/connector/mail$, desc: imports point down}
            - {pkg: github.com/garner/garner/connector/sqldb/sqlite$, desc: imports point down}
            - {pkg: github.com/garner/garner/connector/sqldb/postgres$, desc: imports point down}
            - {pkg: github.com/garner/garner/connector/sqldb/mysql$, desc: imports point down}
            - {pkg: github.com/garner/garner/connector/grud$, desc: imports point down}
            - {pkg: github.com/garner/garner/connector/amqp$, desc: imports point down}
            - {pkg: github.com/garner/garner/mapping, desc: imports point down}
            - {pkg: github.com/garner/garner/mapreduce, desc: imports point down}
            - {pkg: github.com/garner/garner/warehouse, desc: imports point down}
        floor-2-mapping:
          files:
            - "${base-path}/mapping/**"
          deny:
            - {pkg: github.com/garner/garner/connector, desc: imports point down}
            - {pkg: github.com/garner/garner/mapreduce, desc: imports point down}
            - {pkg: github.com/garner/garner/warehouse, desc: imports point down}
        floor-2-mapreduce:
          files:
            - "${base-path}/mapreduce/**"
          deny:
            - {pkg: github.com/garner/garner/mapreduce/temporal$, desc: imports point down}
            - {pkg: github.com/garner/garner/mapreduce/queue$, desc: imports point down}
            - {pkg: github.com/garner/garner/connector, desc: imports point down}
            - {pkg: github.com/garner/garner/mapping, desc: imports point down}
            - {pkg: github.com/garner/garner/warehouse, desc: imports point down}
        floor-2-warehouse:
          files:
            - "${base-path}/warehouse/**"
          deny:
            - {pkg: github.com/garner/garner/warehouse/sqlite$, desc: imports point down}
            - {pkg: github.com/garner/garner/warehouse/postgres$, desc: imports point down}
            - {pkg: github.com/garner/garner/warehouse/mysql$, desc: imports point down}
            - {pkg: github.com/garner/garner/connector, desc: imports point down}
            - {pkg: github.com/garner/garner/mapping, desc: imports point down}
            - {pkg: github.com/garner/garner/mapreduce, desc: imports point down}
        floor-3:
          files:
            - "${base-path}/pipeline/**"
            - "!${base-path}/pipeline/builtin/**"
          deny:
            - {pkg: github.com/garner/garner/pipeline/builtin, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/store, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/server, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/cli, desc: imports point down}
            - {pkg: github.com/garner/garner/cmd, desc: imports point down}
        floor-3-registry:
          files:
            - "${base-path}/pipeline/**"
            - "!${base-path}/pipeline/builtin/**"
          deny:
            - {pkg: github.com/garner/garner/connector/rest$, desc: it comes from the registry}
            - {pkg: github.com/garner/garner/connector/web$, desc: it comes from the registry}
            - {pkg: github.com/garner/garner/connector/mail$, desc: it comes from the registry}
            - {pkg: github.com/garner/garner/connector/sqldb$, desc: it comes from the registry}
            - {pkg: github.com/garner/garner/connector/grud$, desc: it comes from the registry}
            - {pkg: github.com/garner/garner/connector/amqp$, desc: it comes from the registry}
            - {pkg: github.com/garner/garner/mapreduce/temporal$, desc: it comes from the registry}
            - {pkg: github.com/garner/garner/mapreduce/queue$, desc: it comes from the registry}
            - {pkg: github.com/garner/garner/warehouse/sqlite$, desc: it comes from the registry}
            - {pkg: github.com/garner/garner/warehouse/postgres$, desc: it comes from the registry}
            - {pkg: github.com/garner/garner/warehouse/mysql$, desc: it comes from the registry}
        floor-4-builtin:
          files:
            - "${base-path}/pipeline/builtin/**"
          deny:
            - {pkg: github.com/garner/garner/internal/store, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/server, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/cli, desc: imports point down}
            - {pkg: github.com/garner/garner/cmd, desc: imports point down}
        floor-4-server:
          files:
            - "${base-path}/internal/server/**"
          deny:
            - {pkg: github.com/garner/garner/pipeline/builtin, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/cli, desc: imports point down}
            - {pkg: github.com/garner/garner/cmd, desc: imports point down}
        floor-4-store:
          files:
            - "${base-path}/internal/store/**"
            - "!${base-path}/internal/store/storetest/**"
          deny:
            - {pkg: github.com/garner/garner/pipeline/builtin, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/server, desc: imports point down}
            - {pkg: github.com/garner/garner/internal/cli, desc: imports point down}
            - {pkg: github.com/garner/garner/cmd, desc: imports point down}
