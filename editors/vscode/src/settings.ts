import * as vscode from "vscode";

function isGroup(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * The settings that a person has set, by their dotted names. A default is left out, since the server
 * would take it for a choice, and prefer it to the project's file.
 */
export function chosenSettings(section: string): Record<string, unknown> {
  const settings = vscode.workspace.getConfiguration(section);
  const chosen: Record<string, unknown> = {};
  const visit = (group: object, prefix: string): void => {
    for (const [key, value] of Object.entries(group) as [string, unknown][]) {
      if (isGroup(value)) {
        visit(value, `${prefix}${key}.`);
      } else if (typeof value !== "function") {
        const levels = settings.inspect(prefix + key);
        const own = levels?.workspaceValue ?? levels?.globalValue;
        if (own !== undefined) chosen[prefix + key] = value;
      }
    }
  };
  visit(settings, "");
  return chosen;
}
