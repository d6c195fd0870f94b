// The page's line to gazeline: frames and commands go out, gaze and state come back.

// One frame may be encoded while another is tracked. Any more would wait, so they are dropped.
const MOST_FRAMES_UNDER_WAY = 2;

const token = new URLSearchParams(location.search).get("token");

/** The address of one of the server's resources, with the token. */
export const addressOf = (path, scheme = "http") => `${scheme}://${location.host}/${path}?token=${encodeURIComponent(token)}`;

export class Connection {
  #socket = new WebSocket(addressOf("session", "ws"));
  #encoder = new Worker("/page/encoder.js");
  #underWayS = [];
  #asked = [];

  constructor({ onGaze, onState, onProblem, onClose }) {
    this.#encoder.onmessage = ({ data }) => this.open && this.#socket.send(data);
    this.#socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.state) onState(message.state);
      if (message.type === "answer") {
        const { resolve, reject } = this.#asked.shift();
        if (message.problem) reject(new Error(message.problem));
        else resolve(message.value);
      } else if (message.type === "frame") {
        this.#underWayS = this.#underWayS.filter((timeS) => timeS > message.time_s);
        if (message.problem) onProblem(message.problem);
        else if (message.gaze) onGaze(message.gaze, message.hints);
      }
    };
    this.#socket.onclose = ({ reason }) => {
      const problem = reason || "gazeline has stopped. Every recorded row is saved. Run it again to go on.";
      for (const { reject } of this.#asked.splice(0)) reject(new Error(problem));
      onClose(problem);
    };
  }

  get open() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  sendFrame({ picture, timeS }) {
    if (!this.open || this.#underWayS.length >= MOST_FRAMES_UNDER_WAY) return picture.close();
    this.#underWayS.push(timeS);
    this.#encoder.postMessage({ picture, timeS }, [picture]);
  }

  /** Send a command. Answers come in the order of asking. */
  ask(type, details = {}) {
    return new Promise((resolve, reject) => {
      if (!this.open) return reject(new Error("gazeline is not connected. Run it again, and open its new address."));
      this.#asked.push({ resolve, reject });
      this.#socket.send(JSON.stringify({ type, ...details }));
    });
  }
}
