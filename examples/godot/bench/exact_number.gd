## The engine reads a number of many digits only nearly right, which is enough to turn a tie. This rounds correctly, by
## working with pairs of doubles (Dekker, 1971).
extends RefCounted


## For up to 18 significant digits, and magnitudes from 1e-280 to 1e280. Others are read as the engine does.
static func parse(text: String) -> float:
	var parts: PackedStringArray = text.to_lower().trim_prefix("-").split("e")
	var digits: String = parts[0].replace(".", "").lstrip("0")
	var power: int = parts[1].to_int() if parts.size() > 1 else 0
	if "." in parts[0]:
		power -= parts[0].length() - parts[0].find(".") - 1
	power += digits.length() - digits.rstrip("0").length()
	digits = digits.rstrip("0")
	if digits.length() > 18 or absi(power + digits.length()) > 280:
		return text.to_float()
	var high: float = digits.to_int()
	var low: float = digits.to_int() - int(high)
	for _i: int in absi(power):
		var next: float = high * 10.0 if power > 0 else high / 10.0
		if power > 0:
			low = low * 10.0 + (high * 2.0 - (next - high * 8.0))
		else:
			low = (high - next * 8.0 - next * 2.0 + low) / 10.0
		high = next + low
		low -= high - next
	return -high if text.begins_with("-") else high
