# The part of docs/tutorial.md that needs RabbitMQ.
pipelines:
  carrier:
    from:
      amqp: {url: "${AMQP_URL}", queue: shop, exchange: carrier, bindings: ["parcel.#"]}
    steps:
      - resources: {types: [parcel], id: code, time: at}
    into: {prefix: ""}
