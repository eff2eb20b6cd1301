// A string in a module may hold any bytes, and the assembler has no escapes for them. VS Code
// unifies line ends and replaces what is not UTF-8, so such bytes are edited as stand-ins.
import { isUtf8 } from "node:buffer";

const CARRIAGE_RETURN = "␍";
/** A byte from 0x80 up stands at this plus its value, in the private use area. */
const BYTES = 0xef00;
const STAND_IN = /([␍\uef80-\uefff])/;

export function toEditable(assembly: Buffer): Buffer {
  let text = assembly.toString();
  if (!isUtf8(assembly) || STAND_IN.test(text)) {
    text = assembly
      .toString("latin1")
      .replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(BYTES + byte.charCodeAt(0)));
  }
  return Buffer.from(text.replaceAll("\r", CARRIAGE_RETURN));
}

/** Undoes toEditable, whichever line ends the editor was switched to. */
export function fromEditable(content: Uint8Array): Buffer {
  const text = new TextDecoder("utf-8", { fatal: true }).decode(content).replaceAll("\r\n", "\n");
  return Buffer.concat(
    text.split(STAND_IN).map((part, index) => {
      if (index % 2 === 0) return Buffer.from(part);
      return part === CARRIAGE_RETURN ? Buffer.from("\r") : Buffer.of(part.charCodeAt(0) - BYTES);
    }),
  );
}
