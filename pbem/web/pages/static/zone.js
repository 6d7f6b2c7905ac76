// Tells the server this browser's time zone, for readers who have chosen none.

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";
const path = new URL("../..", import.meta.url).pathname.replace(/(.)\/$/, "$1");
// A browser that hides its zone says UTC.
if (zone !== "UTC") document.cookie = `pbem_zone=${encodeURIComponent(zone)}; path=${path}; max-age=31536000; samesite=lax`;

const offer = document.querySelector("#own-zone");
if (offer && offer.form.elements.zone.value !== zone) {
  offer.textContent = `Use this device's: ${zone}`;
  offer.hidden = false;
  offer.onclick = () => {
    offer.form.elements.zone.value = zone;
    offer.form.requestSubmit(offer.form.querySelector("[name=act]"));
  };
}
