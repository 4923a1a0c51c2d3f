// Appended to a report's page, it works the page as a reader would and leaves what it saw in the title.
const seen = { firstFrame: performance.now() };
const press = (label) => [...document.querySelectorAll("button")].find((button) => button.textContent === label).click();
const colourAt = (x, y) => "#" + [...context.getImageData(x, y, 1, 1).data.slice(0, 3)]
    .map((part) => part.toString(16).padStart(2, "0")).join("");

function frameTime() {
    const began = performance.now();
    draw();
    colourAt(0, 0);
    return performance.now() - began;
}

function hover(time, y) {
    const corner = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new PointerEvent("pointermove", { clientX: corner.left + placeOf(time), clientY: corner.top + y }));
    return byId("tip").textContent;
}

seen.text = document.body.innerText;
seen.elements = [...new Set([...document.querySelectorAll("*")].map((element) => element.localName))];
seen.scripts = document.scripts.length;
seen.injected = "injected" in window;
seen.legend = byId("legend").textContent;
seen.pathSeconds = Object.fromEntries([...path.addBetween(0, run.makespan, new Float64Array(CAUSES))]
    .map((time, cause) => [run.causes[cause].name, time / 1e9]));
seen.ranges = [byId("range").textContent];
seen.slowestFrame = frameTime();
for (const label of ["Zoom in", "Tasks", ...Array(12).fill("Zoom in"), "Whole run"]) {
    press(label);
    seen.slowestFrame = Math.max(seen.slowestFrame, frameTime());
    seen.ranges.push(byId("range").textContent);
}

// The first kernel on the critical path, alone in view.
const piece = path.causes.indexOf(COMPUTE);
const middle = (path.times[piece] + path.times[piece + 1]) / 2;
const top0 = laneTop(path.lanes[piece]);
const underline = () => colourAt(placeOf(middle), top0 + rowHeight - 5);
show(path.times[piece], path.times[piece + 1] - path.times[piece]);
draw();
seen.kernelColour = colourAt(placeOf(middle), top0 + 2);
seen.tip = hover(middle, top0 + 2);
seen.marked = underline();
byId("mark-path").click();
seen.unmarked = underline();

document.title = `seen:${encodeURIComponent(JSON.stringify(seen))}:seen`;
