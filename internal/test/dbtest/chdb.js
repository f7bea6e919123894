// Serves an embedded ClickHouse on loopback, as far as the tests need its HTTP
// interface: one statement a POST. It has no logins. Arguments: a folder and a port.
const fs = require('fs');
const http = require('http');
const path = require('path');
const { Session } = require('chdb');

const [folder, port] = process.argv.slice(2);

// A Distributed table needs a cluster. Its only replica is this process.
const config = path.join(folder, 'config.xml');
fs.writeFileSync(config, `<clickhouse><tcp_port>${port}</tcp_port><remote_servers><one><shard>
  <replica><host>127.0.0.1</host><port>${port}</port></replica>
</shard></one></remote_servers></clickhouse>`);
const engine = new Session(path.join(folder, 'data'), { connectionArgs: [`--config-file=${config}`] });

http.createServer(async (request, response) => {
  const chunks = [];
  for await (const chunk of request) chunks.push(chunk);
  try {
    response.end(engine.query(Buffer.concat(chunks).toString(), 'TabSeparatedRaw'));
  } catch (error) {
    response.writeHead(500).end(error.message);
  }
}).listen(port, '127.0.0.1');
