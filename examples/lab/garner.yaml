# A plant lab's warehouse, built from its message bus. Its two hooks are in hooks.go, so run it with: go run .
db: ${GARNER_DB:-lab.db}
pipelines:
  lab:
    from:
      amqp: {url: "${AMQP_URL}", queue: "${LAB_QUEUE:-warehouse}", exchange: "${LAB_EXCHANGE:-lab}", bindings: ["#"]}
    steps:
      - resources:
          id: uuid
          time: date
          envelope: [user]
          delete: ["*delete*"]
          ignore: [printlabel]
          current_name: current_{table}
          history_name: historic_{table}
          commands: [trade_samples]
          hooks: [sample_activity]
          tables:
            sample_activity: {key: [container_uuid, sample_uuid, order_uuid, role, current_from]}
          types:
            sample:
              table: samples
              steps:
                - map:
                    uuid:
                    name:
                    species:
                    volume_ul: {type: int}
                    is_control:
                    collected_at:
                    dna_ng_per_ul: dna.ng_per_ul
                    dna_method: dna.method
                    message_user:
              link:
                table: sample_containers
                key: [container_uuid, sample_uuid]
                steps:
                  - map: {sample_uuid: uuid, container_type: message_parent_type, container_uuid: message_parent_id, location: message_position}
            tube:
              table: tubes
              parents: [rack]
              steps:
                - map: {uuid: , kind: , capacity_ul: , rack_uuid: message_parent_id, location: message_position, message_user: }
            rack: {table: racks, steps: [drop: [tubes]]}
            plate: {table: plates, steps: [drop: [wells]]}
            gel: {table: gels, steps: [drop: [windows]]}
            order:
              table: orders
              children:
                - from: items
                  table: items
                  key: [order_uuid, role, uuid]
                  steps:
                    - map: {order_uuid: message_parent_id, role: message_position, uuid: , status: , batch_uuid: batch.uuid, message_user: }
            barcode:
              table: barcodes
              type: {ean13: text}
              steps:
                - map: {uuid: , ean13: , house_code: {expr: "string(house.prefix) + string(house.number) + string(house.check)"}, message_user: }
            labelling:
              store: false
              children:
                - from: labels
                  inherit: [target]
                  table: barcodes
                  lookup: [house_code]
                  steps:
                    - filter: type == "house-code"
                    - map: {house_code: value, house_code_position: message_position, labware_uuid: message_parent_target}
                - from: labels
                  inherit: [target]
                  table: barcodes
                  lookup: [ean13]
                  steps:
                    - filter: type == "ean13-code"
                    - map: {ean13: value, ean13_position: message_position, labware_uuid: message_parent_target}
    into: {prefix: ""}
