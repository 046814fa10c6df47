// Makes the Back and Next buttons of a report step through a run, one callback at a time. Also scrolls each timeline to
// its highlighted callback.

/**
 * Scrolls a timeline sideways until the cell is visible, without moving the page.
 *
 * @param {Element} cell
 */
function reveal(cell) {
  const scroller = cell.closest('.scroll');
  const phases = scroller?.querySelector('th');
  if (!scroller || !phases) return;
  const box = cell.getBoundingClientRect();
  const [left, right] = [phases.getBoundingClientRect().right, scroller.getBoundingClientRect().right];
  if (box.left < left || box.right > right) scroller.scrollLeft += box.left - left - Math.max(0, right - left - box.width) / 2;
}

/**
 * Sets up the Back and Next buttons for one output of the script.
 *
 * @param {Element} article the section for that output, with its timeline, its steps and its buttons
 */
function runStepper(article) {
  const steps = [...article.querySelectorAll('.step')];
  const printed = [...article.querySelectorAll('.printed samp')];
  const [back, next] = article.querySelectorAll('button');
  const [position, soFar] = article.querySelectorAll('.position, .so-far');
  let current = 0;

  function show() {
    steps.forEach((step, index) => step.toggleAttribute('hidden', index !== current));
    // The first cell of each row names the phase.
    for (const row of article.querySelectorAll('tr'))
      [...row.cells].forEach((cell, column) => cell.classList.toggle('current', column === current + 1));
    const lines = printed.slice(0, Number(steps[current].getAttribute('data-printed')));
    soFar.replaceChildren(lines.length > 0 ? 'Printed so far: ' : 'Nothing has been printed yet.');
    lines.forEach((line) => soFar.append(line.cloneNode(true), ' '));
    position.textContent = `Step ${current + 1} of ${steps.length}`;
    back.setAttribute('aria-disabled', `${current === 0}`);
    next.setAttribute('aria-disabled', `${current === steps.length - 1}`);
  }

  /** @param {number} by */
  function move(by) {
    current = Math.max(0, Math.min(steps.length - 1, current + by));
    show();
    article.querySelectorAll('th.current').forEach(reveal);
  }

  back.addEventListener('click', () => move(-1));
  next.addEventListener('click', () => move(1));
  show();
}

document.querySelectorAll('article:has(.step)').forEach(runStepper);
// A timeline can highlight two callbacks. The one that broke the rule is scrolled to last, so it ends up in view.
for (const mark of ['.stop.involved', '.stop.offending']) document.querySelectorAll(mark).forEach(reveal);
