// The timeline. Its cost for a frame depends on the pixels, and hardly on the length of the run.
"use strict";

const byId = (id) => document.getElementById(id);
const run = JSON.parse(byId("run").textContent);
const CAUSES = run.causes.length;
const COMPUTE = 0;
const STRIDE = 32; // pieces between running totals
const AXIS_HEIGHT = 24;
const PATH_HEIGHT = 30;
// Pixels that spans too short to draw are summed over; more where there are many lanes to draw.
const COLUMN = 3 + Math.floor(run.lanes.length / 50);
const SHORTEST_VIEW = 200; // nanoseconds

// Reads the numbers that page.c writes: five bits to a character, lowest first.
class Numbers {
    constructor(text) {
        this.text = text;
        this.at = 0;
    }

    next() {
        for (let value = 0, weight = 1; ; weight *= 32) {
            const digit = this.text.charCodeAt(this.at++) - 62;
            value += (digit & 31) * weight;
            if (digit < 32)
                return value;
        }
    }
}

// Pieces of time, end to end. Piece i lasts from times[i] to times[i + 1].
class Track {
    constructor(numbers, isPath) {
        const count = (this.count = numbers.next());
        this.times = new Float64Array(count + 1);
        this.causes = new Uint8Array(count);
        this.tasks = new Uint32Array(count);
        this.lanes = isPath ? new Int32Array(count) : null;
        this.totals = new Float64Array((Math.floor(count / STRIDE) + 1) * CAUSES);
        const sums = new Float64Array(CAUSES);
        for (let piece = 0, task = 0; piece < count; piece++) {
            const length = numbers.next();
            const head = numbers.next();
            const step = Math.floor(head / 16);
            task += step % 2 ? -(step + 1) / 2 : step / 2;
            this.times[piece + 1] = this.times[piece] + length;
            this.causes[piece] = head % 16;
            this.tasks[piece] = task;
            if (isPath)
                this.lanes[piece] = numbers.next() - 1;
            sums[head % 16] += length;
            if ((piece + 1) % STRIDE === 0)
                this.totals.set(sums, ((piece + 1) / STRIDE) * CAUSES);
        }
    }

    // The piece that holds `time`.
    find(time) {
        let low = 0;
        for (let high = this.count - 1; low < high; ) {
            const middle = (low + high + 1) >> 1;
            if (this.times[middle] <= time)
                low = middle;
            else
                high = middle - 1;
        }
        return low;
    }

    // Adds `sign` times each cause's total up to `time` to `sums`.
    addUntil(time, sign, sums) {
        const last = this.find(time);
        const block = Math.floor(last / STRIDE);
        for (let cause = 0; cause < CAUSES; cause++)
            sums[cause] += sign * this.totals[block * CAUSES + cause];
        for (let piece = block * STRIDE; piece <= last && piece < this.count; piece++)
            sums[this.causes[piece]] += sign * (Math.min(time, this.times[piece + 1]) - this.times[piece]);
    }

    addBetween(start, end, sums) {
        this.addUntil(end, 1, sums);
        this.addUntil(start, -1, sums);
        return sums;
    }
}

const numbers = new Numbers(byId("tracks").textContent);
const path = new Track(numbers, true);
const lanes = run.lanes.map(() => new Track(numbers, false));
const codelets = Uint32Array.from({ length: numbers.next() }, () => numbers.next());

// For each lane, the pieces of the critical path that lie on it, in order.
const pathOnLane = lanes.map(() => []);
path.lanes.forEach((lane, piece) => lane >= 0 && pathOnLane[lane].push(piece));

const canvas = byId("canvas");
const context = canvas.getContext("2d");
const rowHeight = Math.max(2, Math.min(30, Math.floor(640 / Math.max(1, lanes.length))));
const view = { start: 0, end: run.makespan, left: 0, width: 1 };

const timeAt = (x) => view.start + ((x - view.left) / view.width) * (view.end - view.start);
const placeOf = (time) => view.left + ((time - view.start) / (view.end - view.start)) * view.width;
const laneTop = (lane) => AXIS_HEIGHT + PATH_HEIGHT + 8 + lane * rowHeight;
const taskName = (task) => `${run.codelets[codelets[task]]} #${task}`;

// With as many decimals as tell times `step` apart.
function formatTime(time, step = time / 100, scale = time) {
    const [size, unit] = scale >= 1e9 ? [1e9, "s"] : scale >= 1e6 ? [1e6, "ms"] : scale >= 1e3 ? [1e3, "\u00b5s"] : [1, "ns"];
    const decimals = Math.min(Math.log10(size), Math.max(0, Math.ceil(-Math.log10(step / size) - 1e-9)));
    return `${(time / size).toFixed(decimals)} ${unit}`;
}

function drawAxis(height) {
    const rough = ((view.end - view.start) * 130) / view.width;
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
    context.textAlign = "left";
    for (let tick = Math.ceil(view.start / step); tick * step <= view.end; tick++) {
        const x = Math.round(placeOf(tick * step));
        const label = formatTime(tick * step, step, view.end);
        context.fillStyle = "#d5d9de";
        context.fillRect(x, 2, 1, height);
        context.fillStyle = "#555c63";
        if (x + 4 + context.measureText(label).width <= view.left + view.width)
            context.fillText(label, x + 4, AXIS_HEIGHT / 2);
    }
}

function drawPiece(track, piece, x, width, top, height) {
    const cause = track.causes[piece];
    context.fillStyle = run.causes[cause].colour;
    context.fillRect(x, top, width, height);
    if (cause !== COMPUTE || width < 6)
        return;
    context.fillStyle = "#ffffff";
    context.fillRect(x, top, 0.5, height);
    const name = height >= 12 && width > 30 ? taskName(track.tasks[piece]) : "";
    if (name && context.measureText(name).width + 8 < width)
        context.fillText(name, x + 4, top + height / 2 + 1);
}

function drawColumn(track, x, width, top, height) {
    const total = timeAt(x + width) - timeAt(x);
    const sums = track.addBetween(timeAt(x), timeAt(x + width), new Float64Array(CAUSES));
    for (let cause = 0, y = top + height; cause < CAUSES; cause++) {
        const part = (sums[cause] / total) * height;
        if (part < 0.02)
            continue;
        context.fillStyle = run.causes[cause].colour;
        context.fillRect(x, (y -= part), width, part);
    }
}

function drawTrack(track, top, height) {
    const right = view.left + view.width;
    context.textAlign = "left";
    for (let x = view.left; x < right && track.count; ) {
        const piece = track.find(timeAt(x));
        const whole = Math.min(right, Math.floor(placeOf(track.times[piece + 1]) + 1e-6)) - x;
        // Beside a long piece, a column is one pixel wide, so that its edges stay sharp.
        const long = placeOf(track.times[Math.min(piece + 2, track.count)]) - placeOf(track.times[piece]) > 2 * COLUMN;
        const width = whole >= 1 && long ? whole : Math.min(right - x, long ? 1 : COLUMN);
        if (width === whole)
            drawPiece(track, piece, x, width, top, height);
        else
            drawColumn(track, x, width, top, height);
        x += width;
    }
}

// The first of `pieces`, from `low` on, that ends after `time`.
function firstAfter(pieces, low, time) {
    for (let high = pieces.length; low < high; ) {
        const middle = (low + high) >> 1;
        if (path.times[pieces[middle] + 1] > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

function markPath(pieces, y, height) {
    context.fillStyle = "#1b1f23";
    for (let index = firstAfter(pieces, 0, view.start); index < pieces.length; ) {
        const start = path.times[pieces[index]];
        if (start >= view.end)
            break;
        const left = Math.floor(placeOf(Math.max(start, view.start)));
        const right = Math.ceil(placeOf(Math.min(path.times[pieces[index] + 1], view.end)));
        context.fillRect(left, y, right - left, height);
        index = firstAfter(pieces, index + 1, timeAt(right));
    }
}

function drawLabel(text, y) {
    context.fillStyle = "#1b1f23";
    context.textAlign = "right";
    context.fillText(text, view.left - 8, y, view.left - 10);
}

// Each cause's share of the lane time in view.
function updateLegend() {
    const sums = new Float64Array(CAUSES);
    lanes.forEach((track) => track.addBetween(view.start, view.end, sums));
    const entries = run.causes.flatMap((cause, index) => {
        if (sums[index] < 0.5)
            return [];
        const entry = document.createElement("span");
        const share = (100 * sums[index]) / (lanes.length * (view.end - view.start));
        entry.title = cause.meaning;
        entry.appendChild(document.createElement("i")).style.background = cause.colour;
        entry.append(`${cause.name} ${share < 0.05 ? "<0.1" : share.toFixed(1)}%`);
        return [entry];
    });
    byId("legend").replaceChildren(...entries);
    const step = (view.end - view.start) / 100;
    byId("range").textContent = `${formatTime(view.start, step, view.end)} to ${formatTime(view.end, step)}`;
}

function draw() {
    const width = canvas.clientWidth;
    const height = laneTop(lanes.length) + 2;
    canvas.style.height = `${height}px`;
    canvas.width = width * devicePixelRatio;
    canvas.height = height * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = "12px system-ui, Helvetica, Arial, sans-serif";
    context.textBaseline = "middle";
    const widest = run.lanes.reduce((most, name) => Math.max(most, context.measureText(name).width), 70);
    view.left = Math.ceil(Math.min(widest + 12, width / 3));
    view.width = Math.max(1, width - view.left);

    drawAxis(height);
    drawLabel("critical path", AXIS_HEIGHT + PATH_HEIGHT / 2);
    drawTrack(path, AXIS_HEIGHT, PATH_HEIGHT - 4);
    const gap = Math.min(6, Math.floor(rowHeight / 4));
    const mark = Math.max(1, Math.floor(gap / 2));
    lanes.forEach((track, lane) => {
        if (lane % Math.ceil(13 / rowHeight) === 0)
            drawLabel(run.lanes[lane], laneTop(lane) + (rowHeight - gap) / 2);
        drawTrack(track, laneTop(lane), rowHeight - gap);
        if (byId("mark-path").checked)
            markPath(pathOnLane[lane], laneTop(lane) + rowHeight - Math.max(gap, mark), mark);
    });
    updateLegend();
}

let drawPending = false;

function show(start, length) {
    length = Math.min(run.makespan, Math.max(SHORTEST_VIEW, length));
    view.start = Math.max(0, Math.min(start, run.makespan - length));
    view.end = view.start + length;
    if (drawPending)
        return;
    drawPending = true;
    requestAnimationFrame(() => {
        drawPending = false;
        draw();
    });
}

function zoom(factor, around = (view.start + view.end) / 2) {
    const length = view.end - view.start;
    factor = Math.max(factor, SHORTEST_VIEW / length);
    show(around - (around - view.start) * factor, length * factor);
}

const pan = (share) => show(view.start + share * (view.end - view.start), view.end - view.start);

function describe(x, y) {
    const lane = Math.floor((y - laneTop(0)) / rowHeight);
    const track = lane >= 0 ? lanes[lane] : path;
    if (!track?.count || x < view.left || y < AXIS_HEIGHT)
        return "";
    const piece = track.find(timeAt(x));
    const cause = run.causes[track.causes[piece]];
    const task = track.tasks[piece];
    const length = track.times[piece + 1] - track.times[piece];
    const where = track === path ? path.lanes[piece] : lane;
    return [
        track.causes[piece] === COMPUTE ? taskName(task) : `${cause.name}: ${cause.meaning}`,
        track.causes[piece] !== COMPUTE && task && `before ${taskName(task)}`,
        `${formatTime(length)} from ${formatTime(track.times[piece], length / 100)}`,
        where >= 0 && `lane ${run.lanes[where]}`,
    ].filter(Boolean).join("\n");
}

canvas.addEventListener("pointerdown", (event) => canvas.setPointerCapture(event.pointerId));
canvas.addEventListener("pointermove", (event) => {
    const tip = byId("tip");
    if (event.buttons)
        pan(-event.movementX / view.width);
    tip.textContent = event.buttons ? "" : describe(event.offsetX, event.offsetY);
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 24))}px`;
    tip.style.top = `${event.clientY + 16}px`;
});
canvas.addEventListener("pointerleave", () => (byId("tip").hidden = true));
canvas.addEventListener("dblclick", (event) => zoom(event.shiftKey ? 4 : 0.25, timeAt(event.offsetX)));
// The wheel scrolls the page until the reader has chosen the timeline.
canvas.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && document.activeElement !== canvas)
        return;
    event.preventDefault();
    pan(event.deltaX / view.width);
    zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.1 : 0.003)), timeAt(event.offsetX));
}, { passive: false });

const keys = {
    "+": () => zoom(0.5),
    "=": () => zoom(0.5),
    "-": () => zoom(2),
    0: () => show(0, run.makespan),
    ArrowLeft: () => pan(-0.2),
    ArrowRight: () => pan(0.2),
};
canvas.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey)
        return;
    event.preventDefault();
    keys[event.key]();
});
byId("zoom-in").addEventListener("click", keys["+"]);
byId("zoom-out").addEventListener("click", keys["-"]);
byId("zoom-all").addEventListener("click", keys[0]);
byId("mark-path").addEventListener("change", draw);
addEventListener("resize", () => pan(0));

for (const place of run.places) {
    const button = byId("places").appendChild(document.createElement("button"));
    button.textContent = place.name;
    button.title = place.title;
    button.addEventListener("click", () => show(place.start, place.end - place.start));
}

if (run.makespan > 0)
    draw();
