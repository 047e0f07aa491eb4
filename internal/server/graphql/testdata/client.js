// Reads {url, queries} from stdin, and builds a client schema from the server's introspection. Prints, as JSON, the
// schema's own errors and whether each query is valid, and exits with 1 if the schema cannot be built.
const graphql = require("graphql");

async function main() {
  const { url, queries } = JSON.parse(require("fs").readFileSync(0, "utf8"));
  const query = graphql.getIntrospectionQuery({
    specifiedByUrl: true, directiveIsRepeatable: true, schemaDescription: true, inputValueDeprecation: true,
  });
  const response = await fetch(url, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ query }) });
  const { data, errors } = await response.json();
  if (errors) throw new Error(JSON.stringify(errors));
  const schema = graphql.buildClientSchema(data);
  const messages = (list) => list.map((error) => error.message).join("; ");
  graphql.buildSchema(graphql.printSchema(schema));
  console.log(JSON.stringify({
    schema: messages(graphql.validateSchema(schema)),
    queries: (queries || []).map((text) => messages(graphql.validate(schema, graphql.parse(text)))),
  }));
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
