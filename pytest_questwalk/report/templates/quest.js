function goToTrouble(direction) {
  const steps = all(".step");
  const current = steps.indexOf(document.activeElement.closest(".step"));
  const candidates = direction > 0 ? steps.slice(current + 1) : steps.slice(0, Math.max(current, 0)).reverse();
  const step = candidates.find((candidate) => candidate.matches(".failed, .doubted, .blocked"));
  step?.focus({ preventScroll: true });
  step?.scrollIntoView();
}

onKeys({ n: () => goToTrouble(1), p: () => goToTrouble(-1) });
