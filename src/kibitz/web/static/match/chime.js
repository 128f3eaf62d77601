// The sound and the buzz that say it is your turn.

const NOTES = [660, 880]; // hertz
const NOTE_LENGTH = 0.14; // seconds

/** @type {AudioContext | undefined} */
let audio;

// Browsers let a page sound or buzz only once it has been touched, and iOS asks again after sleep.
addEventListener(
  "click",
  () => {
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  },
  { capture: true },
);

export function chime() {
  if (!audio) return;
  navigator.vibrate?.(200);
  for (const [index, frequency] of NOTES.entries()) {
    const start = audio.currentTime + index * NOTE_LENGTH;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.2, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_LENGTH);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_LENGTH);
  }
}
