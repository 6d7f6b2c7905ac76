// Marks the new messages as read once the last of them has been on the screen.

const form = document.querySelector("#read");
if (form) {
  form.hidden = true;
  const observer = new IntersectionObserver(async (seen) => {
    if (!seen.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    const body = new URLSearchParams(new FormData(form));
    const response = await fetch(form.action, { method: "POST", body, redirect: "manual", keepalive: true }).catch(() => null);
    if (response?.type === "opaqueredirect") document.querySelector("#unread-count").remove();
    else form.hidden = false;
  });
  observer.observe(document.querySelector(".messages > :last-child"));
}
