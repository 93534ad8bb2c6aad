"""Time a control from outside: from the pointer's move to changed pixels."""

from statistics import median
from time import perf_counter
from typing import Any, NamedTuple

# On every animation frame, fingerprint a small copy of each picture under `root`.
_WATCH = """root => {
  const pad = new OffscreenCanvas(128, 56).getContext("2d", {willReadFrequently: true});
  const log = window.clock = {changed: [], moved: []};
  onpointermove = event => log.moved.push(event.timeStamp);
  let before;
  (function sample() {
    if (window.clock !== log) return;
    let print = 0;
    for (const picture of root.querySelectorAll("canvas, img")) {
      if (picture.clientWidth < 140 || picture.complete === false) continue;
      pad.clearRect(0, 0, 128, 56);
      pad.drawImage(picture, 0, 0, 128, 56);
      const pixels = new Int32Array(pad.getImageData(0, 0, 128, 56).data.buffer);
      print = pixels.reduce((sum, pixel) => Math.imul(sum, 33) ^ pixel, print);
    }
    const shapes = [...root.querySelectorAll(".scatterlayer path")];
    const now = print + shapes.map(path => path.getAttribute("d")).join();
    if (now !== "0" && now !== before) log.changed.push(performance.now());
    if (now !== "0") before = now;
    requestAnimationFrame(sample);
  })();
}"""
# Where to take hold, and how far to move each time: 6 px, or one stop of a slider that has few.
_GRIP = """handle => {
  const {x, y, width, height} = handle.getBoundingClientRect();
  if (handle.type !== "range") return [x + width / 2, y + height / 2, 6, 8];
  const [track, stops] = [width - 16, Number(handle.max)];
  const stride = Math.max(6, track / stops);
  const moves = Math.min(8, Math.floor(track / 2 / stride)), at = track * handle.value / stops;
  return [x + 8 + at, y + height / 2, at > track / 2 ? -stride : stride, moves];
}"""
# One move for each animation frame, as fast as the browser can lay out, paint and composite.
_SPIN = """async handle => {
  const {x, y} = handle.getBoundingClientRect(), rates = [];
  const stops = Math.min(8, Number(handle.max)), first = Math.min(handle.value, handle.max - stops);
  for (let round = 0, count = 0; round < 3; round++) {
    const began = performance.now(), before = count;
    while (performance.now() - began < 300) {
      const swing = limit => Math.abs(++count % (2 * limit) - limit);
      if (handle.type === "range") {
        handle.value = first + swing(stops);
        handle.dispatchEvent(new Event("input"));
      } else {
        const at = {clientX: x + 100 + 6 * swing(8), clientY: y + 100};
        handle.dispatchEvent(new PointerEvent("pointermove", at));
      }
      await new Promise(requestAnimationFrame);
    }
    rates.push(1000 * (count - before) / (performance.now() - began));
  }
  return rates;
}"""
UNCAPPED = ("--disable-frame-rate-limit", "--disable-gpu-vsync")


class Feel(NamedTuple):
    rate: float  # frames a second
    lag: float  # ms


def drag(page: Any, root: Any, handle: Any, rounds: int = 5, length: float = 1.0) -> Feel:
    """Drag `handle` to and fro, and watch the pictures under `root`."""
    root.scroll_into_view_if_needed()
    handle.wait_for(timeout=60_000)
    root.evaluate(_WATCH)
    page.wait_for_function("clock.changed.length")
    page.wait_for_timeout(200)
    x, y, stride, moves = handle.evaluate(_GRIP)
    page.mouse.move(x, y)
    page.mouse.down()
    page.wait_for_timeout(300)

    def move(count: int) -> None:
        page.mouse.move(x + stride * (moves - abs(count % (2 * moves) - moves)), y)

    lags, rates, count = [], [], 0
    for nudge in range(3 * rounds):
        page.evaluate("clock.changed.length = clock.moved.length = 0")
        while not page.evaluate("clock.changed.length"):  # a move may change nothing visible
            assert count < 200, "the picture never changes"
            page.evaluate("clock.moved.length = 0")
            move(count := count + 1)
            for _ in range(20):
                page.wait_for_timeout(40)
                if page.evaluate("clock.changed.length"):
                    break
        lags.append(page.evaluate("clock.changed[0] - clock.moved[0]"))
        page.wait_for_timeout(50 + 7 * nudge % 17)  # not in step with the screen
    for _ in range(rounds):
        page.evaluate("clock.changed.length = 0")
        began = perf_counter()
        while perf_counter() - began < length:
            move(count := count + 1)
        rates.append(page.evaluate("clock.changed.length") / (perf_counter() - began))
    page.mouse.up()
    page.evaluate("window.clock = null")
    return Feel(median(rates), median(lags))


def spin(page: Any, root: Any, handle: Any) -> float:
    """Frames a second in a browser started with UNCAPPED, where no 60 Hz screen sets the pace."""
    root.scroll_into_view_if_needed()
    page.wait_for_timeout(200)
    if turning := not handle.get_attribute("type"):
        handle.hover(position={"x": 100, "y": 100})
        page.mouse.down()
    rates = handle.evaluate(_SPIN)
    if turning:
        page.mouse.up()
    else:
        handle.dispatch_event("change")
    return median(rates)
