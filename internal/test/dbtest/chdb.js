// Serves an embedded ClickHouse on loopback, as far as the tests need its HTTP
// interface: one statement a POST. It has no logins. Arguments: a folder and a port.
'use strict';

const fs = require('node:fs');
const http = require('node:http');
const path = require('node:path');
const { Session } = require('chdb');

const LOOPBACK = '127.0.0.1';

// A Distributed table needs a cluster. Its only replica is this process.
function writeConfig(folder, port) {
  const file = path.join(folder, 'config.xml');
  fs.writeFileSync(file, `<clickhouse>
  <tcp_port>${port}</tcp_port>
  <remote_servers>
    <one>
      <shard>
        <replica><host>${LOOPBACK}</host><port>${port}</port></replica>
      </shard>
    </one>
  </remote_servers>
</clickhouse>`);
  return file;
}

// The chunks are joined before decoding, since one may end inside a character.
async function readBody(request) {
  const chunks = [];
  for await (const chunk of request) {
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function serve(folder, port) {
  const config = writeConfig(folder, port);
  const engine = new Session(path.join(folder, 'data'), { connectionArgs: [`--config-file=${config}`] });

  const server = http.createServer(async (request, response) => {
    try {
      const statement = await readBody(request);
      response.end(engine.query(statement, 'TabSeparatedRaw'));
    } catch (error) {
      response.writeHead(500).end(error.message);
    }
  });
  server.listen(port, LOOPBACK);
}

const [folder, port] = process.argv.slice(2);
serve(folder, port);
