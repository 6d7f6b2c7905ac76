// Tally on boardgame.io's server with its file storage: `node peer.js serve PORT`, then `node peer.js play PORT`.
// That plays for as many seconds as each line of its input says, and prints the moves and the seconds that they took.
const [role, port] = process.argv.slice(2);
const GAMES = 50;

async function serve() {
  const { Server, FlatFile } = require("boardgame.io/server");
  const tally = {
    name: "tally",
    setup: () => ({ total: 0 }),
    turn: { minMoves: 1, maxMoves: 1 },
    moves: { add: ({ G }) => void (G.total += 1) },
  };
  const server = Server({ games: [tally], db: new FlatFile({ dir: "games" }), origins: [false] });
  // Left alone, it would listen on every interface.
  const listen = server.app.listen.bind(server.app);
  server.app.listen = (port, ready) => listen(port, "127.0.0.1", ready);
  const { appServer } = await server.run(Number(port));
  if (appServer.address().address !== "127.0.0.1") process.exit(1);
  console.log("Running");
}

async function post(path, body) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  return (await fetch(`http://127.0.0.1:${port}/games/tally${path}`, request)).json();
}

async function join() {
  const { matchID } = await post("/create", { numPlayers: 2 });
  const credentials = [];
  for (const playerID of ["0", "1"]) {
    credentials.push((await post(`/${matchID}/join`, { playerID, playerName: playerID })).playerCredentials);
  }
  const socket = require("socket.io-client")(`http://127.0.0.1:${port}/tally`, { transports: ["websocket"], forceNew: true });
  await new Promise((synced) => socket.once("sync", synced).emit("sync", matchID, "0", credentials[0], 2));
  return (number) => {
    const playerID = String(number % 2);
    const action = { type: "MAKE_MOVE", payload: { type: "add", args: [], playerID, credentials: credentials[playerID] } };
    return new Promise((moved) => socket.once("update", moved).emit("update", action, number, matchID, playerID));
  };
}

async function play() {
  const games = await Promise.all(Array.from({ length: GAMES }, join));
  const played = games.map(() => 0);
  const total = () => played.reduce((sum, count) => sum + count);
  for await (const seconds of require("readline").createInterface({ input: process.stdin })) {
    const [start, before] = [Date.now(), total()];
    await Promise.all(
      games.map(async (move, game) => {
        while (Date.now() - start < seconds * 1000) await move(played[game]++);
      }),
    );
    console.log(total() - before, (Date.now() - start) / 1000);
  }
  process.exit(0);
}

role === "serve" ? serve() : play();
