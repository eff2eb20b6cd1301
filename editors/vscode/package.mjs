// Makes the .vsix, with the program of a CMake build in it.
// Usage: node package.mjs BUILD OUT [TARGET]. The target, such as win32-x64, is this system by default.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import process from "node:process";
import { createVSIX } from "@vscode/vsce";
import esbuild from "esbuild";

const ASSETS = ["README.md", "language-configuration.json", "syntaxes", "webview/graph.css"];

function readJson(file) {
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

function bundle(entry, outfile, options) {
  esbuild.buildSync({ entryPoints: [entry], outfile, bundle: true, minify: true, ...options });
}

function copyLicenses(folder) {
  fs.mkdirSync(folder);
  for (const [source, { dev }] of Object.entries(readJson("package-lock.json").packages)) {
    if (dev || !source) continue;
    const name = source.replace(/^.*node_modules\/@?/, "").replace("/", "-");
    const license = fs.readdirSync(source).find((file) => /^licen[cs]e/i.test(file));
    if (!license) throw new Error(`${source} has no licence file`);
    fs.copyFileSync(path.join(source, license), path.join(folder, `${name}.txt`));
  }
}

/** A .vsix cannot hold symbolic links, so a library goes in once, under the name that is linked. */
function resolveLinks(folder) {
  for (const name of fs.readdirSync(folder, { recursive: true })) {
    const link = path.join(folder, name);
    if (fs.lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) {
      fs.renameSync(fs.realpathSync(link), link);
    }
  }
}

/** Returns the program's version. */
function installProgram(build, prefix) {
  execFileSync("cmake", ["--install", build, "--component=program", "--strip", "--prefix", prefix]);
  resolveLinks(prefix);
  const cache = fs.readFileSync(path.join(build, "CMakeCache.txt"), "utf8");
  return /^CMAKE_PROJECT_VERSION:STATIC=(\S+)/m.exec(cache)[1];
}

const [build, out, target = `${process.platform}-${process.arch}`] = process.argv.slice(2);
const stage = fs.mkdtempSync(path.join(os.tmpdir(), "spirv-analyzer-vsix-"));
try {
  const version = installProgram(build, path.join(stage, "server"));
  bundle("src/extension.ts", `${stage}/out/extension.js`, {
    platform: "node",
    external: ["vscode"],
  });
  bundle("webview/graph.ts", `${stage}/webview/graph.js`, { platform: "browser" });
  copyLicenses(path.join(stage, "licenses"));
  for (const asset of ASSETS) fs.cpSync(asset, path.join(stage, asset), { recursive: true });

  const manifest = { ...readJson("package.json"), version };
  for (const key of ["scripts", "dependencies", "devDependencies"]) delete manifest[key];
  fs.writeFileSync(path.join(stage, "package.json"), JSON.stringify(manifest, null, 2));
  fs.writeFileSync(path.join(stage, ".vscodeignore"), "");

  fs.mkdirSync(out, { recursive: true });
  await createVSIX({
    cwd: stage,
    packagePath: path.resolve(out, `${manifest.name}-${version}-${target}.vsix`),
    target,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
} finally {
  fs.rmSync(stage, { recursive: true });
}
