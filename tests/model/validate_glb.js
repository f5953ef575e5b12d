// Prints the Khronos validator's errors and warnings for each GLB file. Its folder is GROUSER_GLTF_VALIDATOR.
const fs = require("fs");
const path = require("path");
const validator = require(path.resolve(process.env.GROUSER_GLTF_VALIDATOR, "node_modules", "gltf-validator"));

const WARNING = 1;

async function main() {
    for (const file of process.argv.slice(2)) {
        const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {maxIssues: 0});
        for (const issue of report.issues.messages.filter(message => message.severity <= WARNING)) {
            console.log(`${file}: ${issue.code} at ${issue.pointer}: ${issue.message}`);
        }
        process.exitCode ||= report.issues.numErrors > 0 ? 1 : 0;
    }
}

main();
